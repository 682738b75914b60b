package dump

import (
	"encoding/json"
	"fmt"
	"time"

	"github.com/jthreads/jthreads/status"
)

// formatVersion changes only if a field is removed or changes its meaning.
const formatVersion = 1

// A Snapshot is a thread dump. It is plain data, keeps no thread or lock alive,
// and survives a round trip through JSON, except that each byte of a name that is
// not UTF-8 comes back as U+FFFD.
//
// It refers to a thread by the number of its goroutine, which a plain goroutine
// has too. Threads share a goroutine while one of them is in jthread.Attach; the
// number then means the last of them in Threads, which is the one that runs.
//
// Java: the result of ThreadMXBean.dumpAllThreads.
type Snapshot struct {
	Version   int       `json:"version"`   // of this format: 1
	Time      time.Time `json:"time"`      // in UTC
	GoVersion string    `json:"goVersion"` // such as "go1.26.0"

	// Threads holds, by ID, the live threads and those plain goroutines that
	// wait in this library or hold a lock that a thread waits for.
	Threads []Thread `json:"threads,omitempty"`

	// Deadlocks holds the cycles that [FindDeadlocks] reports, as goroutines.
	Deadlocks [][]uint64 `json:"deadlocks,omitempty"`
	// JoinCycles holds the cycles in which a member is in an untimed Join.
	JoinCycles [][]uint64 `json:"joinCycles,omitempty"`
}

// A Thread is one entry of a dump.
//
// Java: ThreadInfo.
type Thread struct {
	ID        uint64       `json:"id"` // 0 for a goroutine that was never adopted
	Name      string       `json:"name"`
	Goroutine uint64       `json:"goroutine"`          // 0 if it has yet to run
	NativeID  int          `json:"nativeID,omitempty"` // under jthread.WithOSThread
	Daemon    bool         `json:"daemon,omitempty"`
	Priority  int          `json:"priority"`
	State     status.State `json:"state"` // Status.State()
	Status    status.Word  `json:"status"`

	// GoStatus is, for a RUNNABLE thread, the runtime's word for what its
	// goroutine is doing, such as "running", "chan receive" or "IO wait".
	GoStatus string `json:"goStatus,omitempty"`
	// Wait is nil unless the thread waits for an object.
	Wait *Wait `json:"wait,omitempty"`
	// Locked holds those of its monitors and locks that a thread waits for.
	Locked []Object `json:"locked,omitempty"`
	// Stack begins with the innermost call, and omits this library's internals.
	Stack []Frame `json:"stack,omitempty"`
}

// A Wait says what a thread waits for, and who is in its way.
//
// Java: ThreadInfo.getLockInfo and getLockOwnerId.
type Wait struct {
	Kind   WaitKind `json:"kind"`
	Object Object   `json:"object"`

	// Owner is the goroutine that holds the monitor or lock, or that is being
	// joined. It is 0 if there is none.
	Owner uint64 `json:"owner,omitempty"`
	// OwnerSetAside means that the holder or joined thread is an identity of
	// Owner that cannot run until a call of jthread.Attach returns.
	OwnerSetAside bool `json:"ownerSetAside,omitempty"`
	// OwnerEnded means that the holder has ended, and so will hold it for ever,
	// unless it is a locks.Synchronizer whose rules let another thread release it.
	OwnerEnded bool `json:"ownerEnded,omitempty"`
}

// A WaitKind is a way to wait for an object.
//
// Java: the line under the top frame in jstack's output.
type WaitKind string

// The kinds of wait.
const (
	WaitEnter   WaitKind = "enter"   // to enter a monitor
	WaitReenter WaitKind = "reenter" // to get a monitor back at the end of Wait
	WaitNotify  WaitKind = "notify"  // in a monitor's wait set
	WaitJoin    WaitKind = "join"    // for a thread to end
	WaitLock    WaitKind = "lock"    // for a lock of package locks
	WaitPark    WaitKind = "park"    // parked on any other blocker
)

// An Object is a monitor, lock, thread or blocker.
//
// Java: LockInfo.
type Object struct {
	Address uint64 `json:"address"` // 0 unless it is a pointer, channel or map
	Type    string `json:"type"`    // such as "monitor.Monitor", with no star
}

// A Frame is one call in a stack. Go prints only the two ends of a stack deeper
// than 100 calls; a Frame with nothing but Elided stands for the middle.
//
// Java: StackTraceElement.
type Frame struct {
	Function string `json:"function,omitempty"` // with its import path
	File     string `json:"file,omitempty"`
	Line     int    `json:"line,omitempty"`
	Elided   int    `json:"elided,omitempty"` // how many calls are missing here
}

// UnmarshalJSON replaces s with a stored snapshot. It ignores fields that it
// does not know, and refuses any other Version. On an error s is unchanged.
//
// Java: ThreadInfo.from.
func (s *Snapshot) UnmarshalJSON(data []byte) error {
	if string(data) == "null" {
		return nil
	}
	type snapshot Snapshot // without this method
	var stored snapshot
	err := json.Unmarshal(data, &stored)
	// Another version may well not fit these fields, and is then the cause.
	if stored.Version != formatVersion && (stored.Version != 0 || err == nil) {
		return fmt.Errorf("dump: the snapshot has format version %d, not %d", stored.Version, formatVersion)
	}
	if err != nil {
		return err
	}
	*s = Snapshot(stored)
	return nil
}
