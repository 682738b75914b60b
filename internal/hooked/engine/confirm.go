//go:build jthreads_hooked

package engine

import (
	"os"
	"runtime/debug"
	"slices"
	"strings"
	"time"

	"github.com/jthreads/jthreads/internal/hooked/child"
	"github.com/jthreads/jthreads/internal/hooked/report"
	"github.com/jthreads/jthreads/internal/hooked/search"
)

// Shrinking stops at these limits. The time is for trials in new processes, each of
// which runs TestMain.
const (
	maxShrinkSteps = 2_000_000
	maxShrinkTime  = 5 * time.Second
	maxTokenLength = 1000
)

// An outcome is what is kept of a run, which may have been another process's.
type outcome struct {
	Kind     report.Kind
	Place    report.Place
	History  uint64
	Steps    int
	Schedule search.Schedule
	Cost     search.Cost
	Story    string
}

func (r *run) outcome(withStory bool) outcome {
	o := outcome{Kind: r.finding.kind, Place: r.finding.place, History: r.point.History, Steps: r.work}
	o.Schedule, o.Cost = r.chooser.Result(r.schedule)
	if withStory && o.Kind != "" {
		o.Story = r.story()
	}
	return o
}

// isLike reports whether o and p are one finding, if perhaps by two ways.
func (o outcome) isLike(p outcome) bool { return o.Kind == p.Kind && o.Place == p.Place }

// rerun makes r's run again. A race stands for itself, since it is reported only once.
func (x *explorer) rerun(r *run) *run {
	if r.finding.kind == report.Race {
		return r
	}
	return x.play(r.outcome(false).Schedule)
}

// repeats reports whether r, the rerun of first, bears that out. If first left
// goroutines behind, their locks may have stopped r short, and a new process must tell.
func (r *run) repeats(first *run) bool {
	return r.finding.kind == first.finding.kind || first.untidy && r.finding.kind != ""
}

// confirm shrinks the finding of r, the last run of s, and reports it as a new process
// sees it. again is its rerun.
func (x *explorer) confirm(r, again *run, s *series) child.Verdict {
	found, before := r.outcome(false), s.runs-1
	token := search.Token{Test: x.call.Hash(), After: min(before, 1)}

	// It is quick to shrink it here, if runs leave nothing that changes the next. A new
	// process shows whether they did.
	if again != r && again.stuck == "" && again.point.History == found.History {
		best := shrink(found, func(s search.Schedule) (outcome, bool) {
			trial := x.play(s)
			return trial.outcome(false), trial.stuck == ""
		})
		token.Schedule = &best.Schedule
		if o, _ := x.elsewhere(token); o.isLike(found) && o.History == best.History {
			return x.found(o, s.schedules(), token)
		}
	}

	// It may need what earlier runs left in package variables, and be too long to spell out.
	why := "not in a new process"
	for _, token.After = range slices.Compact([]int{token.After, before}) {
		token.Schedule = &found.Schedule
		if token.After == before && len(token.String()) > maxTokenLength {
			token.Schedule = nil
		}
		o, err := x.elsewhere(token)
		if err != nil {
			why += ": " + err.Error()
			break
		}
		if o.isLike(found) {
			o, token = x.shrinkElsewhere(o, token)
			return x.found(o, s.schedules(), token)
		}
	}
	if found.Kind == report.Race {
		return x.found(r.outcome(true), s.schedules(), token)
	}
	return ranTwoWays(r, s.schedules(), why)
}

func (x *explorer) shrinkElsewhere(found outcome, token search.Token) (outcome, search.Token) {
	start := time.Now()
	best := shrink(found, func(s search.Schedule) (outcome, bool) {
		o, _ := x.elsewhere(search.Token{Test: token.Test, After: token.After, Schedule: &s})
		return o, time.Since(start) < maxShrinkTime
	})
	if short := (search.Token{Test: token.Test, After: token.After, Schedule: &best.Schedule}); len(short.String()) <= maxTokenLength {
		return best, short
	}
	return found, token
}

// shrink returns the simplest outcome like found that play can be brought to.
func shrink(found outcome, play func(search.Schedule) (o outcome, more bool)) outcome {
	best, steps := found, 0
	search.Shrink(found.Schedule, found.Cost, func(s search.Schedule) (search.Schedule, search.Cost, bool, bool) {
		o, more := play(s)
		if o.isLike(found) && o.Cost.Less(best.Cost) {
			best = o
		}
		steps += o.Steps
		return o.Schedule, o.Cost, o.isLike(found), more && steps < maxShrinkSteps
	})
	return best
}

// elsewhere has a new process replay token.
func (x *explorer) elsewhere(token search.Token) (outcome, error) {
	if len(token.String()) > maxTokenLength {
		return outcome{}, nil
	}
	exe, err := os.Executable()
	if err != nil {
		return outcome{}, err
	}
	o, _, err := child.Ask[outcome](x.t, exe, child.Request{Call: x.call, Token: token.String()})
	return o, err
}

func (x *explorer) found(o outcome, schedules int, token search.Token) child.Verdict {
	return failed("%s%s\nTo repeat it:\n%s=%v %s\n",
		report.Heading(o.Kind, schedules), o.Story, child.ReplayVariable, token, x.command())
}

const uncontrolled = "Something that the explorer does not control decides what the body does: a package variable that one\n" +
	"schedule leaves for the next, real time or I/O, an address, or a goroutine that was started outside the body.\n"

func ranTwoWays(r *run, schedules int, when string) child.Verdict {
	return failed("%sOne schedule ran two ways. It ended in this %s once, but %s.\n%s\n%s",
		report.Heading(report.Nondeterminism, schedules), r.finding.kind, when, uncontrolled, r.story())
}

// command returns the command that runs this call's test as it is being run.
func (x *explorer) command() string {
	words := []string{"go", "test"}
	if _, on := os.LookupEnv(child.JexploreVariable); on {
		words = []string{"go", "tool", "jexplore"}
	}
	pkg := "."
	if build, ok := debug.ReadBuildInfo(); ok {
		if path := strings.TrimSuffix(build.Path, ".test"); path != "command-line-arguments" {
			pkg = path
		}
		for _, s := range build.Settings {
			switch tags := strings.TrimSuffix(strings.TrimSuffix(s.Value, "jthreads_hooked"), ","); {
			case s.Key == "-race", s.Key == "-msan", s.Key == "-asan", s.Key == "-cover":
				words = append(words, s.Key)
			case s.Key == "-tags" && tags != "":
				words = append(words, "-tags="+tags)
			}
		}
	}
	return report.Command(slices.Concat(words, []string{"-run", x.call.Pattern(), pkg}, child.SharedArgs())...)
}
