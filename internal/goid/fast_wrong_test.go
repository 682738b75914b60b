//go:build jthreads_wronggoid

package goid

const wrongByDesign = true
