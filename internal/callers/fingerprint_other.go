//go:build !gc || !(amd64 || arm64)

package callers

// Go keeps no frame pointers here.
func fingerprint() uint64 { return 0 }
