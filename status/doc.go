// Package status defines a thread's JVMTI status word and decodes it into one
// of Java's six thread states, as HotSpot does.
package status
