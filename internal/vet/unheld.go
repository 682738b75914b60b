package vet

import (
	"go/types"

	"golang.org/x/tools/go/analysis"

	"github.com/jthreads/jthreads/internal/vet/lockflow"
)

var unheld = check("unheld", `report Wait, Notify or NotifyAll on a monitor that has been released

It is reported if the function has given up its holds on every path to the call,
which then panics.`,
	lockflow.Analyzer, func(pass *analysis.Pass, report reporter) {
		for _, trace := range pass.ResultOf[lockflow.Analyzer].([]*lockflow.Trace) {
			for _, call := range trace.Unheld() {
				report(call.Pos(), "%s panics, since the monitor has been released by now; call it before Unlock, or inside Synchronized",
					types.ExprString(call.Fun))
			}
		}
	})
