// Package dumphttp serves thread dumps and recordings over HTTP. It registers
// nothing: mount [Handler] where you like.
//
//	mux.Handle("/debug/threads", dumphttp.Handler())
//
// A dump shows thread names, source paths and addresses, and taking one stops
// the world, so serve it only to those whom you would give net/http/pprof.
package dumphttp
