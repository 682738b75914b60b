// Package mutants shows that the explorer can fail: its tests seed faults in the
// library, one at a time and without touching its files, and expect a scenario
// to catch each. They need the jthreads_explore build tag.
package mutants
