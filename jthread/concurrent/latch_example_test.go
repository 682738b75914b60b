package concurrent_test

import (
	"fmt"
	"time"

	"github.com/jthreads/jthreads/jthread"
	"github.com/jthreads/jthreads/jthread/concurrent"
)

func ExampleCountDownLatch() {
	squares := make([]int, 4)
	done := concurrent.NewCountDownLatch(len(squares))
	for i := range squares {
		jthread.Go(func() {
			defer done.CountDown()
			squares[i] = i * i
		})
	}
	finished, err := done.AwaitTimeout(time.Minute)
	fmt.Println(finished, err, squares)
	// Output: true <nil> [0 1 4 9]
}
