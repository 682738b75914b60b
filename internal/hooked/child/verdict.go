package child

import (
	"io"
	"testing"
)

// A Verdict is how a call ends.
type Verdict struct {
	Text            string // whole lines
	Failed, Skipped bool
}

// Apply ends the call that t is making.
func (v Verdict) Apply(t *testing.T) {
	_, _ = io.WriteString(t.Output(), v.Text)
	if v.Failed {
		t.FailNow()
	}
	if v.Skipped {
		t.SkipNow()
	}
}
