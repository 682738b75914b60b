// Package management shows where threads wait: totals for each thread, as Java's
// ThreadMXBean keeps them, and recordings of every wait, as Flight Recorder makes.
//
//	r := management.StartRecording()
//	work()
//	r.Stop()
//	err := r.WriteHTML(file)
//
// It costs nothing while it is off, and adds no happens-before edge.
package management
