// Package dump shows what every thread is doing, as Java's jstack does: its
// state, its stack, what it waits for and who holds that.
//
//	dump.Take().WriteText(os.Stderr)
//
// [FindDeadlocks] is the cheaper call for a watchdog. [OnSignal] and package
// dumphttp get a dump out of a running program.
//
// Looking takes none of the program's locks, and orders nothing for the race
// detector.
package dump
