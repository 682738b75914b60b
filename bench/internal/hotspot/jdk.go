// Package hotspot runs the core workloads on a JVM, one run at a time, so that
// its runs can alternate with Go's.
package hotspot

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
)

// minVersion is the first JDK whose virtual threads can block on a monitor
// without keeping their carrier.
const minVersion = 24

var versionPattern = regexp.MustCompile(`version "((\d+)[^"]*)"`)

// findJava returns the java command of JAVA_HOME, or else that on PATH.
func findJava() (string, error) {
	name := "java"
	if home := os.Getenv("JAVA_HOME"); home != "" {
		name = filepath.Join(home, "bin", name)
	}
	java, err := exec.LookPath(name)
	if err != nil {
		return "", fmt.Errorf("no JDK was found (%w); set JAVA_HOME to JDK %d or later", err, minVersion)
	}
	out, err := exec.Command(java, "-version").CombinedOutput()
	if err != nil {
		return "", fmt.Errorf("%s -version: %w: %q", java, err, out)
	}
	match := versionPattern.FindSubmatch(out)
	if match == nil {
		return "", fmt.Errorf("%s -version names no version: %q", java, out)
	}
	if major, err := strconv.Atoi(string(match[2])); err != nil || major < minVersion {
		return "", fmt.Errorf("%s is version %s; set JAVA_HOME to JDK %d or later", java, match[1], minVersion)
	}
	return java, nil
}
