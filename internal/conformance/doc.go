// Package conformance has only tests. They play programs whose behaviour was
// recorded on HotSpot, and require the same of this module; see
// testdata/README.md.
package conformance
