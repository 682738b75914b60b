//go:build unix

package hotspot

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/jthreads/jthreads/bench/internal/workload"
)

// fakeJDK returns the home of a JDK whose java is a shell script.
func fakeJDK(t *testing.T, version, body string) string {
	if testing.Short() {
		t.Skip("runs a child process")
	}
	home := t.TempDir()
	script := "#!/bin/sh\nif [ $1 = -version ]; then echo 'openjdk version \"" + version + "\"' >&2; exit; fi\n" + body
	require.NoError(t, os.Mkdir(filepath.Join(home, "bin"), 0o700))
	require.NoError(t, os.WriteFile(filepath.Join(home, "bin", "java"), []byte(script), 0o700))
	return home
}

// answering takes 70 ns for an operation on platform threads and 30 on virtual.
const answering = `for kind; do :; done
[ $kind = virtual ] && ns=30 || ns=70
echo "Fake VM $1"
while read name rounds; do
	case $name in
	crash) echo boom >&2; exit 3;;
	babble) echo hello;;
	*) echo $((rounds * 2 * ns)) $((rounds * 2));;
	esac
done`

func TestUnusableJDKIsExplained(t *testing.T) {
	for want, home := range map[string]string{
		"no JDK was found":                       t.TempDir(),
		"is version 17.0.15; set JAVA_HOME":      fakeJDK(t, "17.0.15", ""),
		"is version 1.8.0_392":                   fakeJDK(t, "1.8.0_392", ""),
		"names no version":                       fakeJDK(t, "unknown", ""),
		"exit status 1: no jdk.compiler":         fakeJDK(t, "25", "echo no jdk.compiler >&2; exit 1"),
		"the JVM ended without an answer":        fakeJDK(t, "25", ""),
		"exit status 4: virtual is not possible": fakeJDK(t, "25", `case "$*" in *virtual) echo virtual is not possible >&2; exit 4;; esac; `+answering),
	} {
		t.Setenv("JAVA_HOME", home)
		_, err := Start(2)
		assert.ErrorContains(t, err, want)
	}
}

func TestJavaHomeComesBeforePath(t *testing.T) {
	onPath, home := fakeJDK(t, "24", ""), fakeJDK(t, "26-ea", "")
	t.Setenv("PATH", filepath.Join(onPath, "bin"))
	for setting, want := range map[string]string{"": onPath, home: home} {
		t.Setenv("JAVA_HOME", setting)
		java, err := findJava()
		require.NoError(t, err)
		assert.Equal(t, filepath.Join(want, "bin", "java"), java)
	}
}

func TestEachKindOfThreadIsTimedByItsOwnJVM(t *testing.T) {
	t.Setenv("JAVA_HOME", fakeJDK(t, "25", answering))
	jvms, err := Start(3)
	require.NoError(t, err)
	assert.Equal(t, "Fake VM -XX:ActiveProcessorCount=3", jvms.Name)
	platform, virtual := jvms.Sides("counter-2", 2)
	p, err := platform.Sample(10)
	require.NoError(t, err)
	v, err := virtual.Sample(10)
	require.NoError(t, err)
	assert.Equal(t, []float64{70, 30}, []float64{p.Nanos, v.Nanos})
	assert.NoError(t, jvms.Close())
}

func TestBadAnswerFailsTheRun(t *testing.T) {
	t.Setenv("JAVA_HOME", fakeJDK(t, "25", answering))
	jvms, err := Start(2)
	require.NoError(t, err)
	for _, tc := range []struct{ name, want string }{
		{"lock", "operations: got 20, want 10"},
		{"babble", `the JVM answered "hello"`},
		{"crash", "exit status 3: boom"},
		{"lock", "exit status 3: boom"},
	} {
		platform, _ := jvms.Sides(tc.name, 1)
		_, err := platform.Sample(10)
		require.ErrorContains(t, err, tc.want)
	}
	assert.ErrorContains(t, jvms.Close(), "boom")
}

func TestJavaHasEveryWorkloadThatItIsAskedFor(t *testing.T) {
	for _, w := range workload.All() {
		if w.HotSpot != workload.GoOnly {
			assert.Contains(t, string(source), `case "`+w.Name+`" ->`)
		}
	}
}
