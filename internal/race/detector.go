//go:build race

package race

// Detector reports whether the race detector is on, even with nothing concealed from it.
const Detector = true
