package hotspot

import (
	"bufio"
	"bytes"
	_ "embed"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"sync"
	"time"

	"github.com/jthreads/jthreads/bench/internal/measure"
)

//go:embed Workloads.java
var source []byte

// warmUp lets the optimising compiler finish with a workload.
const warmUp = 400 * time.Millisecond

// A Pair is a JVM for each kind of thread, so that neither's code is compiled
// from the other's profile.
type Pair struct {
	Name              string // such as "OpenJDK 64-Bit Server VM 25.0.2"
	platform, virtual *jvm
}

// Start finds a JDK and starts it twice, for procs processors.
func Start(procs int) (*Pair, error) {
	java, err := findJava()
	if err != nil {
		return nil, err
	}
	dir, err := os.MkdirTemp("", "jthreads-bench")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir) // A JVM that has answered has compiled it.
	file := filepath.Join(dir, "Workloads.java")
	if err := os.WriteFile(file, source, 0o600); err != nil {
		return nil, err
	}
	var p Pair
	if p.platform, p.Name, err = launch(java, file, "platform", procs); err != nil {
		return nil, err
	}
	if p.virtual, _, err = launch(java, file, "virtual", procs); err != nil {
		return nil, errors.Join(err, p.platform.stop())
	}
	return &p, nil
}

// Sides returns the named workload on platform threads and on virtual ones.
// A round of it must have batch operations.
func (p *Pair) Sides(name string, batch int) (platform, virtual measure.Side) {
	return p.platform.side(name, batch), p.virtual.side(name, batch)
}

// Close ends both JVMs.
func (p *Pair) Close() error { return errors.Join(p.platform.stop(), p.virtual.stop()) }

// A jvm is a running Workloads.java, which documents the protocol.
type jvm struct {
	kind     string
	requests io.Writer
	replies  *bufio.Scanner
	stop     func() error
}

func launch(java, file, kind string, procs int) (j *jvm, name string, err error) {
	cmd := exec.Command(java,
		"-XX:ActiveProcessorCount="+strconv.Itoa(procs),
		// The compiler would otherwise merge the locking of successive rounds,
		// and drop a re-entry altogether.
		"-XX:-EliminateLocks", "-XX:-EliminateNestedLocks",
		"-Xlog:disable", "-Xlog:all=warning:stderr",
		file, kind)
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	stdin, err := cmd.StdinPipe()
	if err != nil {
		return nil, "", err
	}
	stdout, err := cmd.StdoutPipe()
	if err != nil {
		return nil, "", err
	}
	if err := cmd.Start(); err != nil {
		return nil, "", err
	}
	j = &jvm{kind, stdin, bufio.NewScanner(stdout), sync.OnceValue(func() error {
		stdin.Close()
		if err := cmd.Wait(); err != nil {
			return fmt.Errorf("%s: %w: %s", java, err, bytes.TrimSpace(stderr.Bytes()))
		}
		return nil
	})}
	name, err = j.reply()
	return j, name, err
}

func (j *jvm) reply() (string, error) {
	if j.replies.Scan() {
		return j.replies.Text(), nil
	}
	if err := j.stop(); err != nil {
		return "", err
	}
	return "", errors.New("the JVM ended without an answer")
}

func (j *jvm) side(name string, batch int) measure.Side {
	return measure.Side{Label: "HotSpot, " + j.kind, Batch: batch, WarmUp: warmUp, Run: func(m *measure.Meter, rounds int) {
		fmt.Fprintln(j.requests, name, rounds) // If the JVM is gone, reply says why.
		line, err := j.reply()
		if err != nil {
			m.Check(err)
			return
		}
		var elapsed time.Duration
		var ops int
		if _, err := fmt.Sscan(line, &elapsed, &ops); err != nil {
			m.Check(fmt.Errorf("the JVM answered %q: %w", line, err))
		}
		m.Expect("operations", ops, rounds*batch)
		m.Record(elapsed)
	}}
}
