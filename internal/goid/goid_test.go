package goid

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.uber.org/goleak"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func TestStartUpCheckAcceptsOnlyARightReader(t *testing.T) {
	here := Slow()
	assert.True(t, agrees(Slow))
	for name, read := range map[string]func() ID{
		"zero":                 func() ID { return 0 },
		"off by one":           func() ID { return Slow() + 1 },
		"right only at home":   func() ID { return here },
		"right only elsewhere": func() ID { return map[bool]ID{false: Slow()}[Slow() == here] },
	} {
		assert.False(t, agrees(read), name)
	}
}

func TestFastWorksUnlessTheBuildBreaksIt(t *testing.T) {
	assert.Equal(t, !wrongByDesign, FastWorks)
	assert.Equal(t, FastWorks, Fast() == Slow())
}

func TestIDIsPositiveStableAndNeverReused(t *testing.T) {
	var grow func(int) ID
	grow = func(depth int) ID {
		if depth == 0 {
			return Slow()
		}
		return grow(depth - 1)
	}
	seen := map[ID]bool{0: true}
	for range 500 { // One after another, so that they reuse a g.
		ids := make(chan [3]ID)
		go func() { ids <- [...]ID{Slow(), grow(200), Fast()} }()
		got := <-ids
		require.False(t, seen[got[0]])
		require.Equal(t, got[0], got[1], "after the stack has moved")
		require.Equal(t, FastWorks, got[0] == got[2])
		seen[got[0]] = true
	}
}

func TestHeaderIsParsedOrRefused(t *testing.T) {
	for header, want := range map[string]ID{
		"goroutine 7 [running]:\nmain.main()":       7,
		"goroutine 12 gp=0xc000002380 m=0 [select]": 12,
		"goroutine 18446744073709551615 [running]":  1<<64 - 1,
	} {
		id, ok := parseHeader([]byte(header))
		assert.True(t, ok, header)
		assert.Equal(t, want, id)
	}
	for _, header := range []string{
		"", "7 [running]", "goroutine ", "goroutine -7 [running]", "goroutine running on other thread",
		"goroutine 18446744073709551616 [running]", "[originating from goroutine 7]:",
	} {
		_, ok := parseHeader([]byte(header))
		assert.False(t, ok, header)
	}
}
