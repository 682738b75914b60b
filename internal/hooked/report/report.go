package report

import (
	"fmt"
	"path"
	"strconv"
	"strings"
)

// A Kind is a kind of finding.
type Kind string

// The kinds.
const (
	Failure        Kind = "failure"
	Panic          Kind = "panic"
	Deadlock       Kind = "deadlock"
	Leak           Kind = "leak"
	Livelock       Kind = "livelock"
	Race           Kind = "race"
	Nondeterminism Kind = "nondeterminism"
)

// A Place is a line of the user's code, or zero.
type Place struct {
	File string
	Line int
}

func (p Place) String() string {
	if p.File == "" {
		return ""
	}
	return path.Base(p.File) + ":" + strconv.Itoa(p.Line)
}

// A Run is the story of one schedule.
type Run struct {
	Message string   // what went wrong
	Threads []string // their names
	Steps   []Step
	Waits   []string // a sentence for each thread that has not ended
}

// A Step is a row of the table.
type Step struct {
	Thread int // or Nobody
	At     Place
	Action string
	Then   string // what came of it, if anything: why the thread ran no further
}

// Starts begins the Then of a step that starts threads. Their names follow.
const Starts = "starts "

// Nobody is the thread of a step that is the clock's.
const Nobody = -1

// Heading returns a report's first line.
func Heading(kind Kind, schedules int) string {
	return fmt.Sprintf("explore: %s after %d schedules\n", kind, schedules)
}

// maxWaits is the most threads whose waits are listed.
const maxWaits = 20

func (r *Run) String() string {
	var b strings.Builder
	b.WriteString(strings.TrimRight(r.Message, "\n") + "\n")
	writeTable(&b, r.Threads, abridge(r.Steps))
	if len(r.Waits) > 0 {
		b.WriteString("\n" + strings.Join(r.Waits[:min(len(r.Waits), maxWaits)], "\n") + "\n")
	}
	if more := len(r.Waits) - maxWaits; more > 0 {
		fmt.Fprintf(&b, "%d more have not ended.\n", more)
	}
	return b.String()
}

// Name returns a thread's name in a form that cannot pass for part of the report.
func Name(name string) string {
	if quoted := strconv.Quote(name); quoted != `"`+name+`"` || name != strings.TrimSpace(name) {
		return quoted
	}
	return name
}

// Command returns words as a line for a POSIX shell.
func Command(words ...string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = word
		if word == "" || strings.Trim(word, plain) != "" {
			quoted[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
	}
	return strings.Join(quoted, " ")
}

const plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=.,/:@"
