package concurrent_test

import (
	"fmt"

	"github.com/jthreads/jthreads/jthread"
	"github.com/jthreads/jthreads/jthread/concurrent"
)

func ExampleBlockingQueue() {
	q := concurrent.NewBlockingQueue[int](2)
	producer := jthread.Go(func() {
		for i := 1; ; i++ {
			if err := q.Put(i); err != nil {
				fmt.Println("producer:", err)
				return
			}
		}
	})
	for range 3 {
		fmt.Println(q.Take())
	}
	producer.Interrupt()
	_ = producer.Join()
	// Output:
	// 1 <nil>
	// 2 <nil>
	// 3 <nil>
	// producer: thread interrupted
}
