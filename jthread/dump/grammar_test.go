package dump_test

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// The grammar of a whole dump. It is jstack's, with what ours adds in ourDump.
const (
	gName    = `"[^"\n<]*"`
	gAddress = `0x[0-9a-f]{16}`
	gType    = `a [^\n<]+`
	gObject  = `<` + gAddress + `> \(` + gType + `\)`
	gState   = `(?:  \[` + gAddress + `\])?\n   java\.lang\.Thread\.State: `
	gStack   = `(?:\tat \S+\([^\n]+\)\n|` +
		`\t- (?:waiting to lock|waiting to re-lock in wait\(\)|waiting on|parking to wait for |locked) ` + gObject + `\n` +
		`(?:\t- owner (?:has ended|is set aside by Attach)\n)?)*`
	gEntry = gName + ` #\d+ (?:daemon )?prio=\d+ (?:os_prio=\d+ cpu=\S+ elapsed=\S+ )?tid=0x[0-9a-f]+ nid=0x[0-9a-f]+ (?:` +
		`runnable` + gState + `RUNNABLE|` +
		`waiting for monitor entry` + gState + `BLOCKED \(on object monitor\)|` +
		`in Object\.wait\(\)` + gState + `(?:BLOCKED|WAITING|TIMED_WAITING) \(on object monitor\)|` +
		`waiting on condition` + gState + `(?:TIMED_WAITING \(sleeping\)|(?:TIMED_)?WAITING \(parking\))` +
		`)\n` + gStack + `(?:\n   Locked ownable synchronizers:\n(?:\t- None\n|(?:\t- ` + gObject + `\n)+))?\n`
	gThreads = `\A\d{4}-\d\d-\d\d \d\d:\d\d:\d\d\nFull thread dump [^\n]+ \([^\n]+\):\n\n(?:` + gEntry + `)*`

	gMember = gName + `:\n  (?:waiting to lock monitor ` + gAddress + ` \(object ` + gAddress + `, ` + gType + `\)|` +
		`waiting for ownable synchronizer ` + gAddress + `, \(` + gType + `\)),\n  which is held by ` + gName + `\n\n`
	gDeadlocks = `(?:Found one Java-level deadlock:\n={29}\n(?:` + gMember + `)+` +
		`Java stack information for the threads listed above:\n={51}\n(?:` + gName + `:\n` + gStack + `)+\n)+` +
		`Found (?:1 deadlock|\d+ deadlocks)\.\n\n`
)

var (
	jstackDump = regexp.MustCompile(gThreads + `\n` + gDeadlocks + `\z`)
	ourDump    = regexp.MustCompile(gThreads +
		`(?:End of threads \(there is no "VM Periodic Task Thread"\)\.\n\n` + gDeadlocks + `)?` +
		`(?:Found one cycle through Join:\n=+\n(?:  ` + gName + ` (?:joins|waits for ` + gObject + `, which is held by) ` + gName + `\n)+\n)*` +
		`(?:Found locks that will never be released:\n=+\n(?:  ` + gName + ` waits for ` + gObject + `, whose owner has ended\n)+\n)?` +
		`<EndOfDump>\n\z`)
)

func TestGrammarAcceptsRealJstackOutputAndNoDamagedCopy(t *testing.T) {
	sample, err := os.ReadFile("testdata/jstack.txt")
	require.NoError(t, err)
	require.Regexp(t, jstackDump, string(sample))

	for old, damaged := range map[string]string{
		"\tat ":                "    at ",
		"wait for  <":          "wait for <",
		"(sleeping)":           "(on object monitor)",
		"0x000000069ec05838":   "0x69ec05838",
		`"blocked"`:            `"blo"cked"`,
		"   java.lang":         "  java.lang",
		"Found 1 deadlock.\n":  "",
		"  which is held by ":  "  held by ",
		"waiting on condition": "runnable",
	} {
		assert.NotRegexp(t, jstackDump, strings.Replace(string(sample), old, damaged, 1), old)
	}
}
