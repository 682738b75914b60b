package main

import "github.com/jthreads/jthreads/monitor"

// A BoundedBuffer is a queue of fixed capacity whose calls wait until they can
// proceed. Each declaration here follows the Java that it was ported from.
//
//	class BoundedBuffer<T> {
//	    private final Object[] items;
//	    private int head, count;
type BoundedBuffer[T any] struct {
	mon         monitor.Monitor // Every Java object has one built in.
	items       []T
	head, count int
}

// NewBoundedBuffer returns an empty buffer.
//
//	BoundedBuffer(int capacity) {
//	    items = new Object[capacity];
//	}
func NewBoundedBuffer[T any](capacity int) *BoundedBuffer[T] {
	return &BoundedBuffer[T]{items: make([]T, capacity)}
}

// Put adds item once there is room.
//
//	synchronized void put(T item) throws InterruptedException {
//	    while (count == items.length) {
//	        wait();
//	    }
//	    items[(head + count) % items.length] = item;
//	    count++;
//	    notifyAll();
//	}
func (b *BoundedBuffer[T]) Put(item T) error {
	b.mon.Lock()
	defer b.mon.Unlock()
	for b.count == len(b.items) {
		if err := b.mon.Wait(); err != nil {
			return err
		}
	}
	b.items[(b.head+b.count)%len(b.items)] = item
	b.count++
	b.mon.NotifyAll()
	return nil
}

// Take removes the oldest item once there is one.
//
//	synchronized T take() throws InterruptedException {
//	    while (count == 0) {
//	        wait();
//	    }
//	    T item = (T) items[head];
//	    items[head] = null;
//	    head = (head + 1) % items.length;
//	    count--;
//	    notifyAll();
//	    return item;
//	}
func (b *BoundedBuffer[T]) Take() (T, error) {
	var null T
	b.mon.Lock()
	defer b.mon.Unlock()
	for b.count == 0 {
		if err := b.mon.Wait(); err != nil {
			return null, err
		}
	}
	item := b.items[b.head]
	b.items[b.head] = null
	b.head = (b.head + 1) % len(b.items)
	b.count--
	b.mon.NotifyAll()
	return item, nil
}
