// Quotes is a service that prices a parcel as a Java program would: a pool that grows
// with the load calls every carrier at once, and stages combine the answers that arrive
// before a timeout.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"time"

	"github.com/jthreads/jthreads/jthread"
)

func main() {
	if err := run(os.Stdout); err != nil {
		log.Fatal(err)
	}
}

// remote stands in for a carrier that answers after latency.
func remote(name string, latency time.Duration, centsPerKilo int, failure error) carrier {
	return carrier{name, func(ctx context.Context, grams int) (int, error) {
		if err := jthread.SleepContext(ctx, latency); err != nil {
			return 0, err
		}
		return centsPerKilo * grams / 1000, failure
	}}
}

func run(out io.Writer) (err error) {
	const ms = time.Millisecond
	s := newService([]carrier{
		remote("air", 40*ms, 900, nil),
		remote("sea", time.Hour, 100, nil),
		remote("rail", 20*ms, 0, errors.New("503 Service Unavailable")),
		remote("road", 60*ms, 400, nil),
	}, func() (int, error) { return 20, jthread.Sleep(30 * ms) }, 300*ms)
	defer func() { err = errors.Join(err, s.close()) }()

	q, err := s.quote(context.Background(), 2500)
	if err != nil {
		return err
	}
	for _, o := range q.offers {
		if o.err != nil {
			fmt.Fprintf(out, "%-5s no offer: %v\n", o.carrier, o.err)
		} else {
			fmt.Fprintf(out, "%-5s %5.2f with tax\n", o.carrier, float64(o.cents*(100+q.taxPercent))/10000)
		}
	}
	stats := s.pool.Stats()
	fmt.Fprintf(out, "the pool grew from %d workers to %d\n", stats.CoreSize, stats.LargestPoolSize)
	return nil
}
