package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/jthreads/jthreads/jthread"
	"github.com/jthreads/jthreads/jthread/concurrent"
)

// A carrier is a remote service that prices a parcel, in cents.
type carrier struct {
	name  string
	price func(ctx context.Context, grams int) (int, error)
}

// An offer is a carrier's price, or why it has none.
type offer struct {
	carrier string
	cents   int
	err     error
}

// A quote is the offers for a parcel, cheapest first, and the tax on top of them.
type quote struct {
	offers     []offer
	taxPercent int
}

// A service asks every carrier at once, and answers with those that were in time.
type service struct {
	carriers []carrier
	tax      func() (percent int, err error)
	patience time.Duration
	pool     *concurrent.Executor
}

func newService(carriers []carrier, tax func() (int, error), patience time.Duration) *service {
	return &service{carriers, tax, patience, concurrent.NewThreadPool(concurrent.PoolConfig{
		// A call that waited in a queue would spend its time there. So the pool grows
		// instead, refuses at its limit, and shrinks again after a burst.
		CoreSize: 2, MaxSize: 16, KeepAlive: time.Minute,
		Queue:   concurrent.NewSynchronousQueue[concurrent.Runnable](),
		Factory: concurrent.NewThreadFactory(jthread.WithName("quotes")),
	})}
}

func (s *service) quote(ctx context.Context, grams int) (quote, error) {
	ctx, hangUp := context.WithCancel(ctx)
	defer hangUp() // A timeout ends only the future. This ends the calls that are still out.

	tax := concurrent.SupplyAsync(s.pool, s.tax).OrTimeout(s.patience)
	offers := make([]*concurrent.Future[offer], len(s.carriers))
	for i, c := range s.carriers {
		offers[i] = s.ask(ctx, c, grams)
	}
	return concurrent.ThenCombine(tax, concurrent.AllOf(offers...), func(percent int, _ struct{}) (quote, error) {
		q := quote{taxPercent: percent}
		for _, f := range offers {
			o, _ := f.Join() // It is done, and ask has made any failure an offer.
			q.offers = append(q.offers, o)
		}
		slices.SortStableFunc(q.offers, cheaper)
		if q.offers[0].err != nil {
			return q, fmt.Errorf("no carrier has a price: %w", q.offers[0].err)
		}
		return q, nil
	}).GetContext(ctx)
}

// ask returns a future that never fails: an error, a panic, a timeout or a full pool costs
// only this carrier's offer.
func (s *service) ask(ctx context.Context, c carrier, grams int) *concurrent.Future[offer] {
	price, err := concurrent.SubmitContext(ctx, s.pool, func(ctx context.Context) (int, error) { return c.price(ctx, grams) })
	if err != nil {
		price = concurrent.FailedFuture[int](err)
	}
	return concurrent.Handle(price.OrTimeout(s.patience), func(cents int, err error) (offer, error) {
		return offer{c.name, cents, err}, nil
	})
}

func cheaper(a, b offer) int {
	switch {
	case a.err == nil && b.err == nil:
		return cmp.Compare(a.cents, b.cents)
	case a.err == nil:
		return -1
	case b.err == nil:
		return +1
	}
	return 0
}

// close gives the calls that are still out a moment, and then interrupts them.
func (s *service) close() error {
	s.pool.Shutdown()
	ended, err := s.pool.AwaitTermination(s.patience)
	if !ended {
		s.pool.ShutdownNow()
	}
	return errors.Join(err, s.pool.Close())
}
