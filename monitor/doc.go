// Package monitor provides Java's object monitors: synchronized, wait and notify.
//
// Give a struct a [Monitor] where the Java class synchronizes on this:
//
//	func (q *Queue) Take() (int, error) {
//		q.mon.Lock()
//		defer q.mon.Unlock()
//		for len(q.items) == 0 {
//			if err := q.mon.Wait(); err != nil {
//				return 0, err
//			}
//		}
//		...
//	}
//
// A monitor is owned by a thread, and any goroutine is one. Releasing it, in
// Unlock or Wait, happens before the next thread acquires it. The body of an
// [iter.Pull] is another goroutine, and so blocks on a monitor that its caller holds.
//
// One [testing/synctest] bubble after another can use a monitor. Two that run in
// parallel must not contend for it: waking a goroutine in another bubble is fatal.
package monitor
