// Package packaging has only tests. They check the module as its users get it:
// that it can be fetched and built, what it links, and what go vet says of its
// misuse.
package packaging
