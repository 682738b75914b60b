package thread

import (
	"cmp"
	"context"
	"time"

	"github.com/jthreads/jthreads/internal/prim"
)

// A Config holds what options say about a new thread. A zero field means the
// default, or the creator's value where that is inherited.
type Config struct {
	Name        string
	HasName     bool
	Daemon      bool
	HasDaemon   bool
	OSThread    bool
	Priority    int
	Group       *Group
	Handler     Handler
	InterruptOn []context.Context
	Spin        time.Duration
	Value       any
	NoLocals    bool // inherit none
}

// Configure applies options in order. It returns nil if there are none, and
// panics if one is nil.
func Configure[Option ~func(*Config)](opts []Option) *Config {
	if len(opts) == 0 {
		return nil
	}
	c := new(Config)
	for i, opt := range opts {
		if opt == nil {
			panic(Misuse(ErrIllegalArgument, "option %d of %d is nil", i+1, len(opts)))
		}
		opt(c)
	}
	return c
}

// rare holds what most threads do without.
type rare struct {
	value    prim.Var[any]
	afterEnd prim.Var[func()]
	watch    watch
	os       prim.Var[*osThread]
	outer    prim.Pointer[Thread] // the identity that Attach set aside
}

// New returns a NEW thread that inherits from the caller. c may be nil.
func New(body func(), c *Config) *Thread {
	if c == nil {
		c = &Config{}
	}
	group, priority, daemon := rootGroup, NormPriority, false
	parent := Lookup()
	if parent != nil {
		group, priority, daemon = parent.group.Get(), parent.Priority(), parent.IsDaemon()
	}
	if c.HasDaemon {
		daemon = c.Daemon
	}
	group = cmp.Or(c.Group, group)

	t := new(Thread)
	t.init(group, min(cmp.Or(c.Priority, priority), group.MaxPriority()))
	t.body.Set(body)
	t.spinFor.Set(c.Spin)
	if daemon {
		t.daemon.Store(1)
	}
	if c.HasName {
		t.SetName(c.Name)
	}
	if c.Handler != nil {
		t.SetHandler(c.Handler)
	}
	if c.Value != nil || c.InterruptOn != nil || c.OSThread {
		r := t.needRare()
		r.value.Set(c.Value)
		r.watch.contexts.Set(c.InterruptOn)
		if c.OSThread {
			r.os.Set(new(osThread))
		}
	}
	if parent != nil && !c.NoLocals {
		t.locals.Set(parent.locals.Get().inherit())
	}
	return t
}

// needRare returns t.rare, making it if need be. t must not be shared yet.
func (t *Thread) needRare() *rare {
	if t.rare.Get() == nil {
		t.rare.Set(new(rare))
	}
	return t.rare.Get()
}

// Value returns what t's creator gave it, or nil.
func (t *Thread) Value() any {
	if r := t.rare.Get(); r != nil {
		return r.value.Get()
	}
	return nil
}
