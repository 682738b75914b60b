import static java.util.concurrent.TimeUnit.HOURS;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;

/**
 * Checks on a real JVM what the tests of the locks, the latch, the semaphore
 * and the blocking queue expect, and the Java side of those differences in
 * docs/concurrent.md that do not depend on timing. It exits with 1 on a mismatch.
 *
 * <p>Run it with: java Synchronisers.java
 */
public class Synchronisers {
    static final String INTERRUPTED = "InterruptedException";
    static final String NOT_OWNER = "IllegalMonitorStateException";
    static final String BAD_ARGUMENT = "IllegalArgumentException";

    static boolean failed;
    static int checks;

    public static void main(String[] args) throws Exception {
        flagOnEntry();
        locks();
        conditions();
        readWriteLocks();
        semaphores();
        latchesAndQueues();
        System.out.println(checks + " checks");
        System.exit(failed ? 1 : 0);
    }

    static void flagOnEntry() {
        var lock = new ReentrantLock();
        var read = new ReentrantReadWriteLock().readLock();
        var open = new CountDownLatch(0);
        var permits = new Semaphore(9);
        var queue = new LinkedBlockingQueue<>(List.of(1, 2, 3));
        lock.lock();
        List<Callable<?>> failing = List.of(
            done(lock::lockInterruptibly), () -> lock.tryLock(0, HOURS), () -> lock.newCondition().await(0, HOURS),
            done(read::lockInterruptibly), () -> read.tryLock(0, HOURS),
            done(open::await), () -> open.await(0, HOURS),
            done(() -> permits.acquire(0)), () -> permits.tryAcquire(1, 0, HOURS),
            done(() -> queue.put(4)), () -> queue.offer(4, 0, HOURS), queue::take, () -> queue.poll(0, HOURS));
        for (var call : failing) {
            Thread.currentThread().interrupt();
            check("the flag fails call " + failing.indexOf(call), INTERRUPTED, outcome(call));
        }
        for (var call : List.<Callable<?>>of(lock::tryLock, read::tryLock, permits::tryAcquire, () -> queue.offer(4))) {
            Thread.currentThread().interrupt();
            check("a call that never waits ignores the flag", "true, flag", outcome(call));
        }
    }

    static void locks() throws Exception {
        var lock = new ReentrantLock(true);
        check("unlock by a non-owner", NOT_OWNER, outcome(done(lock::unlock)));
        lock.lock();
        check("holds are the caller's", "0", new Call(lock::getHoldCount).result());
        var order = new ArrayList<Integer>();
        var first = new Call(holding(lock, () -> order.add(1))).parked();
        first.interrupt();
        var second = new Call(holding(lock, () -> order.add(2))).parked();
        var timed = new Call(() -> lock.tryLock(1, HOURS)).parked();
        check("states", "WAITING TIMED_WAITING", second.getState() + " " + timed.getState());
        check("the blocker is an inner object", false, LockSupport.getBlocker(second) == lock);
        timed.interrupt();
        check("a timed lock is interruptible", INTERRUPTED, timed.result());
        check("queue length", 2, lock.getQueueLength());
        lock.unlock();
        lock.tryLock(1, HOURS);
        check("a timed tryLock is fair", List.of(1, 2), order);
        check("lock keeps the flag", "true, flag", first.result());
    }

    static void conditions() throws Exception {
        var lock = new ReentrantLock(true);
        Condition c = lock.newCondition();
        for (Action call : List.<Action>of(c::await, c::awaitUninterruptibly, c::signal, c::signalAll,
                () -> c.await(0, HOURS), () -> lock.getWaitQueueLength(c))) {
            check("a condition refuses a non-owner", NOT_OWNER, outcome(done(call)));
        }
        Thread.currentThread().interrupt();
        check("a non-owner with the flag set", INTERRUPTED, outcome(done(c::await)));

        var signalled = new Call(holding(lock, holding(lock, () -> c.await(1, HOURS) + " " + lock.getHoldCount()))).parked();
        var quitter = new Call(holding(lock, done(c::await))).parked();
        lock.lock();
        c.signal();
        check("a signalled waiter is queued at once", "1 1", lock.getQueueLength() + " " + lock.getWaitQueueLength(c));
        signalled.interrupt();
        quitter.interrupt();
        while (lock.getQueueLength() < 2) {
            Thread.yield();
        }
        check("an interrupted waiter needs the lock", 0, lock.getWaitQueueLength(c));
        lock.unlock();
        check("signalled, then interrupted", "true 2, flag", signalled.result());
        check("interrupted first", INTERRUPTED, quitter.result());

        lock.lock();
        var entered = new ArrayList<Boolean>();
        new Call(holding(lock, () -> entered.add(true))).parked();
        Thread.currentThread().interrupt();
        check("the flag keeps await from releasing", INTERRUPTED + " []", outcome(done(c::await)) + " " + entered);
        check("await(0) releases", "false [true]", c.await(0, HOURS) + " " + entered);
    }

    static void readWriteLocks() throws Exception {
        var rw = new ReentrantReadWriteLock();
        Lock read = rw.readLock(), write = rw.writeLock();
        check("read unlock without a hold", NOT_OWNER, outcome(done(read::unlock)));
        read.lock();
        check("no upgrade", false, write.tryLock());
        var writer = new Call(done(write::lockInterruptibly)).parked();
        check("a timed reader defers to the writer", "false", new Call(() -> read.tryLock(0, HOURS)).result());
        check("tryLock barges", "true", new Call(() -> read.tryLock() && done(read::unlock).call()).result());
        check("a holder passes the writer", "2", outcome(holding(read, rw::getReadHoldCount)));
        var reader = new Call(holding(read, () -> true)).parked();
        writer.interrupt();
        check("a writer that gives up strands no reader", "true", reader.result());
        read.unlock();

        var upgrader = new Call(holding(read, done(write::lockInterruptibly))).parked();
        upgrader.join(50);
        upgrader.interrupt();
        check("an upgrade hangs", INTERRUPTED, upgrader.result());

        Condition c = write.newCondition();
        var waiter = new Call(holding(write, holding(read, () -> {
            c.await();
            return rw.getWriteHoldCount() + " " + rw.getReadHoldCount();
        }))).parked();
        check("await releases read holds", true, write.tryLock());
        c.signal();
        write.unlock();
        check("and restores them", "1 1", waiter.result());
    }

    static void semaphores() throws Exception {
        var s = new Semaphore(-1);
        check("no permits from a debt", false, s.tryAcquire(0));
        check("negative acquire", BAD_ARGUMENT, outcome(() -> s.tryAcquire(-1)));
        check("negative release", BAD_ARGUMENT, outcome(done(() -> s.release(-1))));
        s.release();
        var large = new Call(done(() -> s.acquire(5))).parked();
        var small = new Call(done(() -> s.acquire(1))).parked();
        s.release(3);
        small.join(50);
        check("waiters go in order", 3, s.availablePermits());
        check("a newcomer barges", "true", new Call(done(() -> s.acquire(1))).result());
        large.interrupt();
        check("a waiter that gives up strands nobody", "true 1", small.result() + " " + s.availablePermits());
        check("overflow", "Error 1", outcome(done(() -> s.release(Integer.MAX_VALUE))) + " " + s.availablePermits());
    }

    static void latchesAndQueues() throws Exception {
        check("negative count", BAD_ARGUMENT, outcome(() -> new CountDownLatch(-1)));
        var latch = new CountDownLatch(1);
        check("a closed latch times out", false, latch.await(-1, MILLISECONDS));
        latch.countDown();
        latch.countDown();
        check("the count stops at zero", 0L, latch.getCount());

        check("no capacity", BAD_ARGUMENT, outcome(() -> new LinkedBlockingQueue<>(0)));
        var queue = new LinkedBlockingQueue<Integer>(1);
        check("null is no item", "NullPointerException", outcome(() -> queue.offer(null)));
        queue.put(1);
        var putter = new Call(done(() -> queue.put(2))).parked();
        putter.interrupt();
        check("an interrupted put adds nothing", INTERRUPTED + " [1]", putter.result() + " " + queue);
    }

    /** A thread that makes one call. */
    static class Call extends Thread {
        final Callable<?> call;
        String outcome = "still waiting";

        Call(Callable<?> call) {
            this.call = call;
            start();
        }

        @Override
        public void run() {
            outcome = outcome(call);
        }

        Call parked() {
            while (isAlive() && (LockSupport.getBlocker(this) == null || getState() == State.RUNNABLE)) {
                Thread.yield();
            }
            check("the call waits", true, isAlive());
            return this;
        }

        String result() throws InterruptedException {
            join(30_000);
            return outcome;
        }
    }

    interface Action {
        void run() throws Exception;
    }

    static Callable<Boolean> done(Action action) {
        return () -> {
            action.run();
            return true;
        };
    }

    static Callable<?> holding(Lock lock, Callable<?> body) {
        return () -> {
            lock.lock();
            try {
                return body.call();
            } finally {
                lock.unlock();
            }
        };
    }

    /** Describes what call returns or throws, and clears and reports the flag. */
    static String outcome(Callable<?> call) {
        String outcome;
        try {
            outcome = String.valueOf(call.call());
        } catch (Throwable e) {
            outcome = e.getClass().getSimpleName();
        }
        return Thread.interrupted() ? outcome + ", flag" : outcome;
    }

    static void check(String what, Object want, Object got) {
        checks++;
        if (!Objects.equals(want, got)) {
            failed = true;
            System.out.println("MISMATCH " + what + ": want " + want + ", got " + got);
        }
    }
}
