package thread

import "github.com/jthreads/jthreads/internal/prim"

// The range of priorities, and the default.
const (
	MinPriority  = 1
	NormPriority = 5
	MaxPriority  = 10
)

// CheckPriority panics if the p passed to op is out of range.
func CheckPriority(p int, op string) {
	if p < MinPriority || p > MaxPriority {
		panic(Misuse(ErrIllegalArgument, "%s: priority %d is not between %d and %d", op, p, MinPriority, MaxPriority))
	}
}

// Priority returns t's priority.
func (t *Thread) Priority() int { return int(t.priority.Load()) }

// SetPriority sets t's priority, capped by the group that it has or had.
func (t *Thread) SetPriority(p int) {
	CheckPriority(p, "SetPriority")
	t.priority.Store(uint32(min(p, t.group.Get().MaxPriority())))
}

// Setting a group's maximum sets those of all its subgroups, which it has no
// pointers to. So a ceiling is the maximum with a serial number above it, and
// the latest among a group and its ancestors is the one that holds.
const ceilingBits = 4

var ceilings struct {
	mu     prim.Mutex
	serial prim.Var[uint64]
}

// MaxPriority returns the highest priority that a thread of g can be given.
func (g *Group) MaxPriority() int {
	latest := uint64(MaxPriority)
	for ; g != nil; g = g.Parent() {
		latest = max(latest, g.ceiling.Load())
	}
	return int(latest % (1 << ceilingBits))
}

// SetMaxPriority sets the maximum of g and its subgroups, capped by g's parent.
func (g *Group) SetMaxPriority(p int) {
	CheckPriority(p, "SetMaxPriority")
	ceilings.mu.Lock()
	defer ceilings.mu.Unlock()
	serial := ceilings.serial.Get() + 1
	ceilings.serial.Set(serial)
	g.ceiling.Store(serial<<ceilingBits | uint64(min(p, g.Parent().MaxPriority())))
}
