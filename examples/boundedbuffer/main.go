// Boundedbuffer ports a Java class that uses synchronized, wait and notifyAll
// line by line, and runs a producer and a consumer on it.
package main

import (
	"fmt"
	"strings"

	"github.com/jthreads/jthreads/jthread"
	"github.com/jthreads/jthreads/status"
)

func main() {
	buffer := NewBoundedBuffer[string](2)

	producer := jthread.Go(func() {
		for word := range strings.FieldsSeq("one two three four five") {
			if buffer.Put(word) != nil {
				return
			}
		}
	})
	awaitWaiting(producer)
	fmt.Println("the buffer is full, so the producer is", producer.GetState())

	consumer := jthread.Go(func() {
		for {
			word, err := buffer.Take()
			if err != nil {
				fmt.Println("the consumer stops:", err)
				return
			}
			fmt.Println("took", word)
		}
	})
	<-producer.Done()
	awaitWaiting(consumer)
	fmt.Println("the buffer is empty, so the consumer is", consumer.GetState())

	consumer.Interrupt()
	<-consumer.Done()
}

func awaitWaiting(t *jthread.Thread) {
	for t.GetState() != status.Waiting {
		jthread.Yield()
	}
}
