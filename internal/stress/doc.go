// Package stress holds only tests: they run the public packages hard, at
// random and at scale. They are quick unless given -long:
//
//	go test ./internal/stress -cpu 1,2,8 -long
//
// With -harsh they run beside constant collections, moving stacks and a profiler.
// All their random choices follow from -rapid.seed, which is 1 by default and
// random under -long.
package stress
