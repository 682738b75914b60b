package thread

import (
	"context"
	"math"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
)

func TestStartedTermsSpreadOneTimeoutOverManyWaits(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithCancel(t.Context())
		timed, unstarted := Until(ctx, "test").OrAfter(time.Minute).Start(), After(time.Minute)
		untimed, longest := Terms{}.Start(), After(math.MaxInt64).Start()
		time.Sleep(time.Second)
		assert.Equal(t, 59*time.Second, timed.Left())
		assert.Equal(t, 59*time.Second, timed.Start().OrAfter(time.Hour).Left())
		assert.Equal(t, time.Second, timed.OrAfter(time.Second).Left())

		time.Sleep(200 * 365 * 24 * time.Hour)
		assert.True(t, timed.Expired())
		assert.False(t, unstarted.Expired())
		assert.False(t, longest.Expired())
		assert.True(t, untimed.Unlimited())
		cancel()
		assert.Equal(t, context.Canceled, timed.OrAfter(1).Start().Err(), "the context stays")
	})
}

func TestTermsWithNoTimeHaveExpired(t *testing.T) {
	for _, d := range []time.Duration{0, -1, math.MinInt64} {
		for _, terms := range []Terms{After(d), After(d).Start(), After(time.Hour).OrAfter(d), After(d).Uninterruptible()} {
			assert.True(t, terms.Expired())
			assert.Zero(t, terms.Left())
		}
	}
}
