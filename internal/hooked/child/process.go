package child

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
)

// The environment variables through which users and jexplore speak to a test.
const (
	ReplayVariable = "JTHREADS_REPLAY"

	// JexploreVariable is set by jexplore, to its -schedules or to 0.
	JexploreVariable = "JTHREADS_JEXPLORE"

	requestVariable = "JTHREADS_EXPLORE_CHILD"
)

// A Request is what a child is to do.
type Request struct {
	Call
	Token string // the one run to make, or "" for all that the call asks

	Answer string // the file for the answer
}

// Dir and Env are the working directory and the environment that this process began
// with. A child begins with them too, since it repeats whatever changed them.
var (
	Dir, _ = os.Getwd()
	Env    = slices.DeleteFunc(os.Environ(), func(s string) bool { return strings.HasPrefix(s, requestVariable+"=") })
)

// Asked is this process's Request, or nil if it is no child.
var Asked = takeRequest()

func takeRequest() *Request {
	var r *Request
	if text, ok := os.LookupEnv(requestVariable); ok {
		os.Unsetenv(requestVariable) // The test may start processes of its own.
		if err := json.Unmarshal([]byte(text), &r); err != nil {
			panic(fmt.Errorf("explore: %s: %w", requestVariable, err))
		}
	}
	return r
}

// The marks around a child's work in its output. The rest is what the parent has
// printed already, or package testing's.
const (
	beginMark = "\x00explore: begin\n"
	endMark   = "\x00explore: end\n"
)

// Serve answers r with the result of work, and ends the test.
func (r *Request) Serve(t *testing.T, work func() any) {
	fmt.Print(beginMark)
	text, err := json.Marshal(work())
	if err == nil {
		err = os.WriteFile(r.Answer, text, 0o666)
	}
	if err != nil {
		t.Fatal(err)
	}
	fmt.Print(endMark)
	t.SkipNow()
}

// Ask has the test binary exe serve r, and returns its answer and what it printed
// meanwhile. t is the test that r names.
func Ask[Answer any](t *testing.T, exe string, r Request) (answer Answer, printed string, err error) {
	r.Answer = filepath.Join(t.TempDir(), "answer")
	request, err := json.Marshal(r)
	if err != nil {
		return answer, "", err
	}

	args := []string{"-test.run=" + r.Pattern()}
	if deadline, ok := t.Deadline(); ok {
		// It ends by itself if this process times out.
		args = append(args, "-test.timeout="+max(time.Until(deadline), time.Second).String())
	}
	cmd := exec.Command(exe, append(args, SharedArgs()...)...)
	var out output
	cmd.Dir, cmd.Stdout, cmd.Stderr, cmd.WaitDelay = Dir, &out, &out, time.Second
	cmd.Env = append(slices.Clip(Env),
		requestVariable+"="+string(request),
		ReplayVariable+"="+os.Getenv(ReplayVariable), // Reading it here tells go test's cache.
		"GORACE="+os.Getenv("GORACE")+" atexit_sleep_ms=0 halt_on_error=0")
	exit := cmd.Run()

	text, err := os.ReadFile(r.Answer)
	switch {
	case err == nil:
		return answer, out.String(), json.Unmarshal(text, &answer)
	case out.begun:
		return answer, out.String(), fmt.Errorf("the process that ran the body ended: %w", cmp.Or(exit, errExitZero))
	default:
		return answer, out.String(), fmt.Errorf(
			"a new process did not reach this call by running %s alone: %w", r.Test, cmp.Or(exit, errExitZero))
	}
}

var errExitZero = errors.New("exit status 0")

// SharedArgs returns those of this process's arguments that a child must have too:
// the test's own, and the few of package testing's that a test can see.
func SharedArgs() []string { return sharedArgs(flag.CommandLine, os.Args[1:]) }

func sharedArgs(flags *flag.FlagSet, args []string) (shared []string) {
	for len(args) > 0 && strings.HasPrefix(args[0], "-") && args[0] != "--" {
		name, _, hasValue := strings.Cut(strings.TrimLeft(args[0], "-"), "=")
		n := 1
		if f := flags.Lookup(name); f != nil && !hasValue {
			if b, ok := f.Value.(interface{ IsBoolFlag() bool }); !ok || !b.IsBoolFlag() {
				n = min(2, len(args))
			}
		}
		if !strings.HasPrefix(name, "test.") || name == "test.short" || name == "test.fullpath" {
			shared = append(shared, args[:n]...)
		}
		args = args[n:]
	}
	return append(shared, args...)
}

// output keeps the end of what a child prints between its marks, or of everything if
// there are none. A body that prints does so thousands of times.
type output struct {
	text              []byte
	begun, ended, cut bool
}

const maxOutput = 64 << 10

func (o *output) Write(p []byte) (int, error) {
	if o.ended {
		return len(p), nil
	}
	from := max(len(o.text)-len(beginMark), 0)
	o.text = append(o.text, p...)
	if _, after, ok := bytes.Cut(o.text[from:], []byte(beginMark)); ok {
		o.text, o.begun, o.cut, from = after, true, false, 0
	}
	if i := bytes.Index(o.text[from:], []byte(endMark)); i >= 0 {
		o.text, o.ended = o.text[:from+i], true
	}
	if extra := len(o.text) - maxOutput; extra > 0 {
		o.text, o.cut = o.text[extra:], true
	}
	return len(p), nil
}

func (o *output) String() string {
	if o.cut {
		_, lines, _ := bytes.Cut(o.text, []byte("\n"))
		return "[earlier output left out]\n" + string(lines)
	}
	return string(o.text)
}
