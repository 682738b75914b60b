package dump_test

import (
	"encoding/json"
	"errors"
	"os"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"unicode"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/jthreads/jthreads/jthread"
	"github.com/jthreads/jthreads/jthread/dump"
	"github.com/jthreads/jthreads/status"
)

// stored returns testdata/snapshot.json, which uses every field. Users keep such
// files, so it may grow but not change.
func stored(t *testing.T) (*dump.Snapshot, string) {
	data, err := os.ReadFile("testdata/snapshot.json")
	require.NoError(t, err)
	s := new(dump.Snapshot)
	require.NoError(t, json.Unmarshal(data, s))
	return s, string(data)
}

func TestStoredSnapshotKeepsItsJSONAndText(t *testing.T) {
	s, data := stored(t)
	again, err := json.Marshal(s)
	require.NoError(t, err)
	assert.JSONEq(t, data, string(again))

	want, err := os.ReadFile("testdata/snapshot.txt")
	require.NoError(t, err)
	assert.Equal(t, string(want), text(t, s))
}

func TestLiveSnapshotSurvivesJSON(t *testing.T) {
	empty := dump.Take()
	start(t, "self", status.WordInObjectWait, func() { _ = jthread.Current().Join() })
	for _, s := range []*dump.Snapshot{empty, dump.Take()} {
		data, err := json.Marshal(s)
		require.NoError(t, err)
		var back dump.Snapshot
		require.NoError(t, json.Unmarshal(data, &back))
		assert.Equal(t, s, &back)
	}
}

func TestOnlyVersionOneIsRead(t *testing.T) {
	for data, want := range map[string]string{
		`{"version": 2, "threads": {}}`: "format version 2, not 1",
		`{"threads": []}`:               "format version 0, not 1",
		`[]`:                            "cannot unmarshal array",
		`{"version": 1, "threads": [{"state": "ASLEEP"}]}`: `"ASLEEP" is not`,
	} {
		s := dump.Snapshot{GoVersion: "kept"}
		require.ErrorContains(t, json.Unmarshal([]byte(data), &s), want)
		assert.Equal(t, dump.Snapshot{GoVersion: "kept"}, s)
	}
	assert.NoError(t, json.Unmarshal([]byte(`{"version": 1, "addedLater": true}`), new(dump.Snapshot)))
}

func TestFilteredSnapshotStillPrints(t *testing.T) {
	s, _ := stored(t)
	s.Threads = nil
	assert.Contains(t, text(t, s), "  which is held by \"goroutine-12\"\n")
}

type brokenWriter struct{ err error }

func (w brokenWriter) Write([]byte) (int, error) { return 0, w.err }

func TestWritersErrorIsReturned(t *testing.T) {
	full := errors.New("disk full")
	assert.ErrorIs(t, dump.Take().WriteText(brokenWriter{full}), full)
}

func TestNameStaysText(t *testing.T) {
	s, _ := stored(t)
	lines := strings.Count(text(t, s), "\n")
	quoted := regexp.MustCompile(`(?m)^"[^"]*"`)
	check := func(name string) {
		for i := range s.Threads {
			s.Threads[i].Name = name
		}
		got := text(t, s)
		require.Equal(t, lines, strings.Count(got, "\n"))
		require.Equal(t, 1, strings.Count(got, "<EndOfDump>"))
		require.Equal(t, 1, strings.Count(got, `"VM Periodic Task Thread"`))
		literal := quoted.FindString(got)
		require.False(t, strings.ContainsFunc(literal, func(r rune) bool { return !unicode.IsPrint(r) }), literal)
		back, err := strconv.Unquote(literal)
		require.NoError(t, err)
		require.Equal(t, name, back)
	}
	for _, name := range []string{
		"", "VM Periodic Task Thread", "<script>alert(1)</script>", "\x1b[2J\r\u202e\u2028\xff", "größe 線",
		"x\" #9 prio=5 tid=0x9 nid=0x9 runnable\n<EndOfDump>\n\"y",
	} {
		check(name)
	}
	// Every short run of the characters that escaping treats specially.
	special := []string{"", `\`, `"`, "<"}
	for _, a := range special {
		for _, b := range special {
			check(a + b + a)
		}
	}
}

func TestNameThatIsNotUTF8SurvivesInTextButNotInJSON(t *testing.T) {
	start(t, "a\xff\xfeb", status.WordParked, idle)
	s := dump.Take()
	assert.Contains(t, text(t, s), `"a\xff\xfeb"`)
	data, err := json.Marshal(s)
	require.NoError(t, err)
	require.NoError(t, json.Unmarshal(data, s))
	named(t, s, "a\uFFFD\uFFFDb")
}
