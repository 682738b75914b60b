package mon

// Holds returns how many holds the owner has.
func (m *Monitor) Holds() int { return int(m.reentries.Get()) + 1 }

// SetHolds stands in for locking m that often, which would take seconds.
func (m *Monitor) SetHolds(n int) { m.reentries.Set(uint32(n - 1)) }
