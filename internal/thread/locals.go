package thread

import (
	"math/bits"
	"slices"
)

// locals is one thread's hash table of cells, by the id of their Local. It is
// open-addressed because a Go map would double the cost of Get. A nil *locals
// is empty.
type locals struct {
	slots []slot // a power of two of them, at most half in use
	used  int
	shift uint8 // from a hash to an index
}

// A slot with id 0 is free. One with a nil cell was removed, and still counts
// as in use so that probes pass over it.
type slot struct {
	id   uint64
	cell anyCell
}

// slot returns the slot that holds id, or the free one where it belongs.
func (ls *locals) slot(id uint64) *slot {
	const golden = 0x9e3779b97f4a7c15 // scatters runs of consecutive ids
	for i := uint(id * golden >> (ls.shift & 63)); ; i++ {
		if s := &ls.slots[i&uint(len(ls.slots)-1)]; s.id == id || s.id == 0 {
			return s
		}
	}
}

func (ls *locals) find(id uint64) anyCell {
	if ls == nil {
		return nil
	}
	return ls.slot(id).cell
}

func (ls *locals) remove(id uint64) {
	if ls != nil {
		ls.slot(id).cell = nil
	}
}

func (ls *locals) add(s slot) {
	if 2*(ls.used+1) > len(ls.slots) {
		ls.rebuild()
	}
	free := ls.slot(s.id)
	if free.id == 0 {
		ls.used++
	}
	*free = s
}

// rebuild makes room, and drops the values of Locals that no longer exist.
func (ls *locals) rebuild() {
	kept := slices.DeleteFunc(ls.slots, func(s slot) bool { return s.cell == nil || s.cell.orphaned() })
	log := bits.Len(uint(3 * (len(kept) + 1)))
	*ls = locals{slots: make([]slot, 1<<log), used: len(kept), shift: uint8(64 - log)}
	for _, s := range kept {
		*ls.slot(s.id) = s
	}
}

// inherit returns the locals that a child thread starts with.
func (ls *locals) inherit() *locals {
	if ls == nil {
		return nil
	}
	var child *locals
	// The user's functions may use locals themselves, so walk a copy.
	for _, s := range slices.Clone(ls.slots) {
		if s.cell == nil {
			continue
		}
		if s.cell = s.cell.inherit(); s.cell != nil {
			if child == nil {
				child = new(locals)
			}
			child.add(s)
		}
	}
	return child
}
