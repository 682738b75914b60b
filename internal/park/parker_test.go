package park

import (
	"context"
	"runtime"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.uber.org/goleak"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func newParker() *Parker {
	p := new(Parker)
	p.Init()
	return p
}

func wokenWithin(p *Parker, d time.Duration) bool {
	ctx, cancel := context.WithTimeout(context.Background(), d)
	defer cancel()
	return p.Unlisten(p.Listen().WaitOr(ctx.Done()))
}

func TestEachWakeUpEndsExactlyOneWaitInAnyOrderOfSteps(t *testing.T) {
	wakeLater := func(p *Parker) { time.AfterFunc(time.Second, p.Wake) }
	// Each case delivers one wake-up and takes it.
	cases := map[string]struct {
		run   func(*Parker) bool
		takes time.Duration
	}{
		"Wake, Wait":            {func(p *Parker) bool { p.Wake(); p.Wait(); return true }, 0},
		"Wait, Wake":            {func(p *Parker) bool { wakeLater(p); p.Wait(); return true }, time.Second},
		"Wake, Listen":          {func(p *Parker) bool { p.Wake(); return wokenWithin(p, time.Hour) }, 0},
		"Listen, Wake":          {func(p *Parker) bool { wakeLater(p); return wokenWithin(p, time.Hour) }, time.Second},
		"Wake, Listen, unheard": {func(p *Parker) bool { p.Wake(); p.Listen(); return p.Unlisten(false) }, 0},
		"Listen, Wake, unheard": {func(p *Parker) bool { p.Listen(); p.Wake(); return p.Unlisten(false) }, 0},
		"Wake, TryWait":         {func(p *Parker) bool { p.Wake(); return p.TryWait() && !p.TryWait() }, 0},
		"Wake, WaitProfiled":    {func(p *Parker) bool { p.Wake(); p.WaitProfiled(); return true }, 0},
		"Wake twice":            {func(p *Parker) bool { p.Wake(); p.Wake(); p.Wait(); return wokenWithin(p, time.Hour) }, 0},
		"timeout, Wait, Wake": {func(p *Parker) bool {
			wakeLater(p)
			defer p.Wait()
			return !wokenWithin(p, time.Millisecond)
		}, time.Second},
	}
	for first := range cases {
		for second := range cases {
			synctest.Test(t, func(t *testing.T) {
				p := newParker()
				for _, name := range []string{first, second} {
					start := time.Now()
					assert.True(t, cases[name].run(p), "%s; %s", first, second)
					assert.Equal(t, cases[name].takes, time.Since(start), "%s; %s", first, second)
				}
				assert.False(t, wokenWithin(p, time.Hour), "%s; %s: a wake-up was left", first, second)
			})
		}
	}
}

func TestWakeUpsThatRaceWaitsAndTimeoutsAreNeitherLostNorSpurious(t *testing.T) {
	const turns = 20_000
	parkers := [2]*Parker{newParker(), newParker()}
	var turn atomic.Int32
	play := func(side int) {
		p := parkers[side]
		for i := side; i < turns; i += 2 {
			switch i / (2 + side) % 4 {
			case 0:
				p.Wait()
			case 1:
				if !wokenWithin(p, time.Duration(1+i%1000)) {
					p.Wait()
				}
			case 2:
				p.WaitProfiled()
			default:
				for p.Listen(); !p.Unlisten(false); p.Listen() {
					runtime.Gosched()
				}
			}
			assert.EqualValues(t, i+1, turn.Add(1))
			parkers[1-side].Wake()
		}
	}
	done := make(chan struct{})
	go func() { defer close(done); play(1) }()
	parkers[0].Wake()
	play(0)
	<-done
	require.EqualValues(t, turns, turn.Load())
}

func TestWaitingAllocatesNothingAfterTheFirstTime(t *testing.T) {
	p := newParker()
	assert.Zero(t, testing.AllocsPerRun(100, func() {
		p.Wake()
		p.Wait()
		p.Wake()
		p.Unlisten(p.Listen().WaitOr(nil))
		p.Wake()
		p.WaitProfiled()
	}))
}
