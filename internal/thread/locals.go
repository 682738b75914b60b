package thread

import (
	"math/bits"
	"slices"
	"unsafe"
)

// locals is one thread's hash table of cells, by the id of their Local. It is
// open-addressed because a Go map would double the cost of Get. A nil *locals
// is empty.
type locals struct {
	slots     []slot // a power of two of them, at most half in use
	used      int
	heritable []uint64 // the ids that New need look at
}

// A slot with id 0 is free. One with a nil cell was removed, and still counts
// as in use so that probes pass over it.
type slot struct {
	id    uint64
	value unsafe.Pointer // the cell's address
	cell  anyCell
}

// slot returns the slot that holds id, or the free one where it belongs.
func (ls *locals) slot(id uint64) *slot {
	for i := uint(id); ; i++ {
		if s := &ls.slots[i&uint(len(ls.slots)-1)]; s.id == id || s.id == 0 {
			return s
		}
	}
}

// find returns the address of a value, or nil.
func (ls *locals) find(id uint64) unsafe.Pointer {
	if ls == nil {
		return nil
	}
	return ls.slot(id).value
}

func (ls *locals) remove(id uint64) {
	if ls != nil {
		s := ls.slot(id)
		s.value, s.cell = nil, nil
	}
}

// with adds a cell, and returns the table, which it makes if ls is nil.
func (ls *locals) with(id uint64, c anyCell) *locals {
	if ls == nil {
		ls = new(locals)
	}
	if 2*(ls.used+1) > len(ls.slots) {
		ls.rebuild()
	}
	s := ls.slot(id)
	if s.id == 0 {
		ls.used++
		if c.heritable() {
			ls.heritable = append(ls.heritable, id)
		}
	}
	*s = slot{id, c.address(), c}
	return ls
}

// rebuild makes room, and drops the values of Locals that no longer exist.
func (ls *locals) rebuild() {
	kept := slices.DeleteFunc(ls.slots, func(s slot) bool { return s.cell == nil || s.cell.orphaned() })
	ls.slots, ls.used = make([]slot, 1<<bits.Len(uint(3*(len(kept)+1)))), len(kept)
	for _, s := range kept {
		*ls.slot(s.id) = s
	}
	ls.heritable = slices.DeleteFunc(ls.heritable, func(id uint64) bool { return ls.slot(id).id == 0 })
}

// inherit returns the locals that a child thread starts with.
func (ls *locals) inherit() (child *locals) {
	if ls == nil {
		return nil
	}
	// The user's functions may use locals themselves, so walk a copy.
	var passed []slot
	for _, id := range ls.heritable {
		if s := ls.slot(id); s.cell != nil {
			passed = append(passed, *s)
		}
	}
	for _, s := range passed {
		if c := s.cell.inherit(); c != nil {
			child = child.with(s.id, c)
		}
	}
	return child
}
