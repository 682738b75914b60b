package concurrent_test

import (
	"fmt"
	"time"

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

func ExampleNewSynchronousQueue() {
	handoff := concurrent.NewSynchronousQueue[string]()
	fmt.Println(handoff.Offer("nobody waits"))
	producer := jthread.Go(func() { _ = handoff.Put("from hand to hand") })
	fmt.Println(handoff.Take())
	_ = producer.Join()
	// Output:
	// false
	// from hand to hand <nil>
}

func ExampleNewPriorityQueue() {
	words := concurrent.NewPriorityQueue(func(a, b string) int { return len(a) - len(b) })
	for _, word := range []string{"three", "two", "four", "one"} {
		_ = words.Offer(word)
	}
	fmt.Println(words.Drain(3), words.Len())
	// Output: [two one four] 1
}

func ExampleNewDelayQueue() {
	start := time.Now()
	alarms := concurrent.NewDelayQueue(start.Add)
	_ = alarms.Offer(time.Hour)
	_ = alarms.Offer(time.Millisecond)
	fmt.Println(alarms.Take())
	fmt.Println(alarms.Poll())
	// Output:
	// 1ms <nil>
	// 0s false
}

func ExampleBlockingDeque() {
	idle := concurrent.NewBlockingDeque[string](concurrent.Unbounded)
	_ = idle.OfferFirst("cold")
	_ = idle.OfferFirst("warm")
	fmt.Println(idle.Take())     // Reuse the newest,
	fmt.Println(idle.PollLast()) // and evict the oldest.
	// Output:
	// warm <nil>
	// cold true
}
