package concurrent_test

import (
	"errors"
	"fmt"
	"strconv"
	"time"

	"github.com/jthreads/jthreads/jthread"
	"github.com/jthreads/jthreads/jthread/concurrent"
)

func ExampleThenApply() {
	reply := concurrent.NewFuture[string]()
	number := concurrent.ThenApply(reply, strconv.Atoi).Exceptionally(func(err error) (int, error) {
		fmt.Println(err)
		return -1, nil
	})
	reply.Complete("many")
	fmt.Println(number.Get())
	// Output:
	// strconv.Atoi: parsing "many": invalid syntax
	// -1 <nil>
}

func ExampleThenCombine() {
	pool := concurrent.NewCachedThreadPool()
	defer pool.Close()

	user := concurrent.SupplyAsync(pool, func() (string, error) { return "guest", nil })
	unread := concurrent.NewFuture[int]().CompleteOnTimeout(0, time.Millisecond) // Nobody answers.
	fmt.Println(concurrent.ThenCombine(user, unread, func(name string, n int) (string, error) {
		return fmt.Sprintf("%s has %d messages", name, n), nil
	}).Get())
	// Output: guest has 0 messages <nil>
}

func ExampleInvokeAny() {
	pool := concurrent.NewFixedThreadPool(3)
	defer pool.Close()

	fmt.Println(concurrent.InvokeAny(pool, []func() (string, error){
		func() (string, error) { return "far", jthread.Sleep(time.Hour) }, // is interrupted
		func() (string, error) { return "", errors.New("down") },
		func() (string, error) { return "near", nil },
	}))
	// Output: near <nil>
}
