package concurrent_test

import (
	"fmt"

	"github.com/jthreads/jthreads/jthread"
	"github.com/jthreads/jthreads/jthread/concurrent"
)

func ExampleCyclicBarrier() {
	var halves [2]int
	barrier := concurrent.NewCyclicBarrier(2, func() error {
		fmt.Println("total", halves[0]+halves[1])
		return nil
	})
	work := func(half int) {
		for range 2 {
			halves[half] += half + 1
			if _, err := barrier.Await(); err != nil {
				return
			}
		}
	}
	helper := jthread.Go(func() { work(0) })
	work(1)
	_ = helper.Join()
	// Output:
	// total 3
	// total 6
}
