package latency

import "time"

// never is the timeout of a wait that something else ends.
const never = time.Hour

var epoch = time.Now()

// now reads the monotonic clock alone, at half the cost of time.Now.
func now() time.Duration { return time.Since(epoch) }

// busy keeps the processor for d.
func busy(d time.Duration) {
	for end := now() + d; now() < end; {
		continue
	}
}
