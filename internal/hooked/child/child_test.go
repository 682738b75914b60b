package child

import (
	"flag"
	"fmt"
	"os"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// ask has a child of this binary do work.
func ask(t *testing.T, work func() any) (answer, printed string, err error) {
	call := NextCall(t)
	if Asked != nil {
		fmt.Println("before")
		Asked.Serve(t, work)
	}
	if testing.Short() || runtime.GOARCH == "wasm" {
		t.Skip("starts a process")
	}
	exe, err := os.Executable()
	require.NoError(t, err)
	return Ask[string](t, exe, Request{Call: call})
}

func TestAChildAnswers(t *testing.T) {
	t.Run("a (b+c)/d", func(t *testing.T) {
		t.Chdir(t.TempDir())
		answer, printed, err := ask(t, func() any {
			fmt.Println("during")
			return Dir + os.Getenv(requestVariable)
		})
		require.NoError(t, err)
		assert.Equal(t, Dir, answer)
		assert.Equal(t, "during\n", printed)
	})
}

func TestAChildThatDiesIsAnError(t *testing.T) {
	_, printed, err := ask(t, func() any {
		fmt.Print(strings.Repeat("chatter\n", maxOutput), "last\n")
		os.Exit(3)
		return nil
	})
	require.EqualError(t, err, "the process that ran the body ended: exit status 3")
	assert.Regexp(t, `^\[earlier output left out\]\n(chatter\n)+last\n$`, printed)
	assert.Less(t, len(printed), 2*maxOutput)
}

func TestAChildThatMakesNoSuchCallIsAnError(t *testing.T) {
	if Asked != nil {
		t.Skip("not in the child")
	}
	_, _, err := ask(t, nil)
	require.ErrorContains(t, err, "did not reach this call by running "+t.Name()+" alone")
}

func TestCallsAreNumberedWithinATest(t *testing.T) {
	first, second := NextCall(t), NextCall(t)
	assert.Equal(t, []Call{{t.Name(), 0}, {t.Name(), 1}}, []Call{first, second})
	assert.NotEqual(t, first.Hash(), second.Hash())
}

func TestMarksAreFoundAcrossWrites(t *testing.T) {
	var out output
	for _, b := range []byte("a" + beginMark + "b" + endMark + "c") {
		_, _ = out.Write([]byte{b})
	}
	assert.Equal(t, "b", out.String())
}

func TestAChildGetsTheTestsOwnArguments(t *testing.T) {
	var flags flag.FlagSet
	flags.Bool("test.v", false, "")
	flags.String("test.run", "", "")
	flags.String("size", "", "")
	assert.Equal(t, strings.Fields("-size 3 -test.short=true file -test.v"),
		sharedArgs(&flags, strings.Fields("-test.v -size 3 -test.run X -test.count=2 -test.short=true file -test.v")))
}
