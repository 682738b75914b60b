package vet

import (
	"go/token"
	"regexp"
	"slices"

	"golang.org/x/tools/go/analysis"

	"github.com/jthreads/jthreads/internal/vet/lockflow"
)

var lockLeak = check("lockleak", `report a return that holds a monitor or lock which another path releases

A function that returns the Unlock, or that holds the lock only when it succeeds,
is taken to mean it.`,
	lockflow.Analyzer, func(pass *analysis.Pass, report reporter) {
		for _, trace := range pass.ResultOf[lockflow.Analyzer].([]*lockflow.Trace) {
			for _, at := range leaks(trace) {
				report(at, "this return still holds %s, which another path releases; unlock it here, or write \"defer %s()\" after locking it",
					trace.Lock, trace.Unlock)
			}
		}
	})

// leaks returns the returns that hold the lock by mistake.
func leaks(trace *lockflow.Trace) []token.Pos {
	var (
		returns            []token.Pos
		holding, releasing lockflow.Outcomes
	)
	for _, exit := range trace.Exits {
		if exit.Holds > 0 {
			returns, holding = append(returns, exit.Pos), holding|exit.Outcome
		} else if exit.Locked {
			releasing |= exit.Outcome
		}
	}
	switch {
	case trace.Unreliable(), onlySuccessHolds(holding, releasing):
		return nil
	case releasing == 0 && (!trace.ReleasesInLoop || acquirer.MatchString(trace.Function())):
		return nil
	}
	slices.Sort(returns)
	return slices.Compact(returns)
}

// acquirer matches the name of a function that is meant to return with a lock. Only
// that tells a loop which locks until it finds what it wants from one that forgets
// to unlock.
var acquirer = regexp.MustCompile(`(^|[a-z])(Lock|Acquire|Enter|Hold|Begin|Claim)|^(r?lock|acquire|enter|hold|begin|claim)`)

// onlySuccessHolds reports whether the caller can tell from the results that it has
// the lock.
func onlySuccessHolds(holding, releasing lockflow.Outcomes) bool {
	return holding&lockflow.Failure == 0 && releasing&lockflow.Success == 0 &&
		(holding == lockflow.Success || releasing == lockflow.Failure)
}
