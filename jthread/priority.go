package jthread

import "github.com/jthreads/jthreads/internal/thread"

// The range of priorities, and the default. A priority is recorded and
// inherited, but has no effect on scheduling, as in HotSpot on Linux.
//
// Java: Thread.MIN_PRIORITY, NORM_PRIORITY and MAX_PRIORITY.
const (
	MinPriority  = thread.MinPriority  // 1
	NormPriority = thread.NormPriority // 5
	MaxPriority  = thread.MaxPriority  // 10
)

// Priority returns t's priority.
//
// Java: Thread.getPriority.
func (t *Thread) Priority() int { return t.impl().Priority() }

// SetPriority sets t's priority to p, or to its group's maximum if that is
// lower.
//
// It panics with [ErrIllegalArgument] if p is out of range.
//
// Java: Thread.setPriority.
func (t *Thread) SetPriority(p int) { t.impl().SetPriority(p) }

// MaxPriority returns the highest priority that a thread of g can be given.
//
// Java: ThreadGroup.getMaxPriority.
func (g *Group) MaxPriority() int { return g.impl().MaxPriority() }

// SetMaxPriority sets the maximum of g and of all its subgroups to p, or to the
// maximum of g's parent if that is lower. Existing threads keep their priority.
//
// It panics with [ErrIllegalArgument] if p is out of range.
//
// Java: ThreadGroup.setMaxPriority, which ignores a p out of range.
func (g *Group) SetMaxPriority(p int) { g.impl().SetMaxPriority(p) }
