package child

import (
	"fmt"
	"hash/crc32"
	"regexp"
	"strings"
	"sync"
	"testing"
)

// A Call names a call of explore.Test or synctest.Test in any process.
type Call struct {
	Test   string
	Number int // among those of its test, from 0
}

var calls struct {
	sync.Mutex
	made map[*testing.T]int
}

// NextCall returns the name of the call that t is making.
func NextCall(t *testing.T) Call {
	calls.Lock()
	defer calls.Unlock()
	if calls.made == nil {
		calls.made = map[*testing.T]int{}
	}
	n := calls.made[t]
	calls.made[t]++
	if n == 0 {
		t.Cleanup(func() {
			calls.Lock()
			defer calls.Unlock()
			delete(calls.made, t)
		})
	}
	return Call{t.Name(), n}
}

// Hash returns what a token knows of c.
func (c Call) Hash() uint32 { return crc32.ChecksumIEEE(fmt.Append(nil, c.Number, " ", c.Test)) }

// Pattern returns the value of -run that selects c's test.
func (c Call) Pattern() string {
	return "^" + strings.ReplaceAll(regexp.QuoteMeta(c.Test), "/", "$/^") + "$"
}
