import static java.util.concurrent.TimeUnit.HOURS;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.util.ArrayList;
import java.util.Date;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Callable;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.DelayQueue;
import java.util.concurrent.Delayed;
import java.util.concurrent.LinkedBlockingDeque;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.LinkedTransferQueue;
import java.util.concurrent.PriorityBlockingQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.AbstractQueuedSynchronizer;
import java.util.concurrent.locks.ReentrantReadWriteLock;

/**
 * Goes on from Synchronisers, whose helpers it uses, to the other queues, the fair
 * forms, the barrier and AbstractQueuedSynchronizer. A check marked "differs" is
 * Java's side of a difference in docs/concurrent.md or docs/queues.md.
 *
 * <p>Run it with: java Queues.java
 */
public class Queues extends Synchronisers {
    static final String BROKEN = "BrokenBarrierException";

    public static void main(String[] args) throws Exception {
        collectionMethods();
        synchronousQueues();
        orderedQueues();
        fairSemaphores();
        fairLocks();
        barriers();
        barrierActions();
        synchronizers();
        System.out.println(checks + " checks");
        System.exit(failed ? 1 : 0);
    }

    static Call waiting(Action action) {
        return new Call(done(action)).parked();
    }

    static String interrupted(Callable<?> call) {
        Thread.currentThread().interrupt();
        return outcome(call);
    }

    static <T> List<T> drain(BlockingQueue<T> queue, int max) {
        var items = new ArrayList<T>();
        queue.drainTo(items, max);
        return items;
    }

    static void collectionMethods() throws Exception {
        var queue = new LinkedBlockingQueue<Integer>(2);
        queue.addAll(List.of(1, 2));
        check("a negative maximum drains nothing", List.of(), drain(queue, -1));
        var putter = waiting(() -> queue.put(3));
        check("differs: drainTo leaves a waiting producer's item", List.of(1, 2), drain(queue, 9));
        putter.result();
        queue.add(5);
        putter = waiting(() -> queue.put(7));
        queue.removeIf(v -> v % 2 == 1);
        putter.result();
        check("a removal admits a producer, and spares its item", List.of(7), drain(queue, 9));
        check("differs: an unbounded queue's room shrinks", Integer.MAX_VALUE - 1, new LinkedBlockingQueue<>(List.of(1)).remainingCapacity());

        var deque = new LinkedBlockingDeque<Integer>(2);
        check("differs: a deque ignores the flag if it can go on", "true, flag", interrupted(done(() -> deque.put(1))));
        deque.put(2);
        putter = waiting(() -> deque.putFirst(3));
        check("takeLast", 2, deque.takeLast());
        putter.result();
        check("a producer that waited keeps its end", List.of(3, 1), drain(deque, 9));

        var transfer = new LinkedTransferQueue<Integer>();
        check("a transfer needs a consumer", "false 0", transfer.tryTransfer(1) + " " + transfer.size());
        var taker = new Call(transfer::take).parked();
        check("and finds one that waits", "1 true 2", transfer.getWaitingConsumerCount() + " " + transfer.tryTransfer(2) + " " + taker.result());
    }

    static void synchronousQueues() throws Exception {
        var queue = new SynchronousQueue<Integer>(true);
        check("offer needs a consumer", false, queue.offer(1));
        for (int v : List.of(1, 2, 3)) {
            waiting(() -> queue.put(v));
        }
        queue.clear();
        check("it looks empty and full", "0 0 null false false",
            queue.size() + " " + queue.remainingCapacity() + " " + queue.peek() + " " + queue.iterator().hasNext() + " " + queue.remove(1));
        check("poll takes from the first producer", 1, queue.poll());
        check("and so does drainTo", List.of(2, 3), drain(queue, 9));
    }

    record Due(long at, AtomicInteger asked) implements Delayed {
        static Due in(long millis) {
            return new Due(System.nanoTime() + MILLISECONDS.toNanos(millis), new AtomicInteger());
        }

        public long getDelay(TimeUnit unit) {
            asked.incrementAndGet();
            return unit.convert(at - System.nanoTime(), NANOSECONDS);
        }

        public int compareTo(Delayed other) {
            return Long.signum(at - ((Due) other).at);
        }
    }

    static void orderedQueues() throws Exception {
        var priority = new PriorityBlockingQueue<Integer>(9, (a, b) -> a / 10 - b / 10);
        check("differs: put with no bound ignores the flag", "true, flag", interrupted(done(() -> priority.put(21))));
        priority.addAll(List.of(22, 23, 11));
        check("its room is constant", Integer.MAX_VALUE, priority.remainingCapacity());
        check("differs: iteration is in no order", List.of(11, 21, 23, 22), List.copyOf(priority));
        check("differs: ties are in no order", List.of(11, 22, 23, 21), drain(priority, 9));

        var delay = new DelayQueue<Due>();
        var late = Due.in(3_600_000);
        delay.put(late);
        check("an item that is not due is seen, and stays", "1 true null []",
            delay.size() + " " + (delay.peek() == late) + " " + delay.poll() + " " + drain(delay, 9));
        check("differs: the delay is asked again and again", true, late.asked().get() > 1);
        Call first = waiting(delay::take), second = waiting(delay::take);
        check("the first consumer keeps the time", "TIMED_WAITING WAITING", first.getState() + " " + second.getState());
        first.interrupt();
        first.result();
        delay.put(Due.in(1));
        check("the next wakes for a new earliest item", "true", second.result());
    }

    static class Permits extends Semaphore {
        Permits(int permits) {
            super(permits, true);
        }

        @Override
        protected void reducePermits(int n) {
            super.reducePermits(n);
        }
    }

    static void fairSemaphores() throws Exception {
        var permits = new Permits(2);
        Call large = waiting(() -> permits.acquire(3)), none = waiting(() -> permits.acquire(0));
        check("only tryAcquire barges", "false true 2", permits.tryAcquire(1, 0, HOURS) + " " + permits.tryAcquire(1) + " " + permits.getQueueLength());
        large.interrupt();
        check("giving up lets the next through", "true", none.result());
        permits.reducePermits(3);
        none = waiting(() -> permits.acquire(0));
        check("draining a debt", "-2 0", permits.drainPermits() + " " + permits.availablePermits());
        none.join(50);
        check("differs: that wakes nobody", true, none.isAlive());
        permits.release(0);
        none.result();
        check("a negative reduction", BAD_ARGUMENT, outcome(done(() -> permits.reducePermits(-1))));
        var patient = waiting(permits::acquireUninterruptibly);
        patient.interrupt();
        permits.release();
        check("acquireUninterruptibly keeps the flag", "true, flag", patient.result());
    }

    static void fairLocks() throws Exception {
        var lock = new ReentrantReadWriteLock(true);
        lock.readLock().lock();
        var writer = new Call(holding(lock.writeLock(), () -> true)).parked();
        check("re-entry barges", "2", outcome(holding(lock.readLock(), lock::getReadLockCount)));
        check("a timed reader does not", "false", new Call(() -> lock.readLock().tryLock(0, HOURS)).result());
        check("tryLock does", "true", new Call(() -> lock.readLock().tryLock() && done(lock.readLock()::unlock).call()).result());
        lock.readLock().unlock();
        writer.result();

        lock.writeLock().lock();
        var condition = lock.writeLock().newCondition();
        check("awaitNanos never wraps", true, condition.awaitNanos(Long.MIN_VALUE) <= 0 && condition.awaitNanos(1) <= 0);
        check("awaitUntil in the past", false, condition.awaitUntil(new Date(0)));
        check("the writer's read holds count", "1", outcome(holding(lock.readLock(), lock::getReadLockCount)));
    }

    static void barriers() throws Exception {
        var barrier = new CyclicBarrier(3);
        Call first = new Call(barrier::await).parked(), second = new Call(barrier::await).parked();
        check("indices", "0 1 2", barrier.await(0, HOURS) + " " + second.result() + " " + first.result());

        first = new Call(barrier::await).parked();
        second = new Call(barrier::await).parked();
        check("the flag fails the last party", INTERRUPTED, interrupted(barrier::await));
        check("and breaks the barrier", BROKEN + BROKEN + "0", first.result() + second.result() + barrier.getNumberWaiting());
        check("broken comes before the flag", BROKEN + ", flag", interrupted(barrier::await));

        barrier.reset();
        first = new Call(barrier::await).parked();
        barrier.reset();
        check("reset fails the waiters only", BROKEN + " false", first.result() + " " + barrier.isBroken());
        check("a timeout breaks it", "TimeoutException true", outcome(() -> barrier.await(0, HOURS)) + " " + barrier.isBroken());

        barrier.reset();
        first = new Call(barrier::await).parked();
        second = new Call(barrier::await).parked();
        first.interrupt();
        second.interrupt();
        check("of two that give up, one breaks it", 1L,
            List.of(first.result(), second.result()).stream().filter(INTERRUPTED::equals).count());
        check("no parties", BAD_ARGUMENT, outcome(() -> new CyclicBarrier(0)));
    }

    static void barrierActions() throws Exception {
        var failing = new CyclicBarrier(2, () -> { throw new ArithmeticException(); });
        var party = new Call(failing::await).parked();
        check("the last party gets the action's failure", "ArithmeticException " + BROKEN, outcome(failing::await) + " " + party.result());

        var slow = new CyclicBarrier[1];
        var finish = new Semaphore(0);
        slow[0] = new CyclicBarrier(2, () -> {
            check("during the action all are waiting", "2 false", slow[0].getNumberWaiting() + " " + slow[0].isBroken());
            finish.acquireUninterruptibly();
        });
        party = new Call(slow[0]::await).parked();
        Call last = new Call(slow[0]::await).parked(), reset = waiting(slow[0]::reset);
        check("differs: isBroken waits for it", true, waiting(slow[0]::isBroken).isAlive());
        party.interrupt();
        finish.release();
        check("then it is too late to give up or reset", "1, flag 0 true", party.result() + " " + last.result() + " " + reset.result());
    }

    /** A fair semaphore whose shared rule never says that others may follow. */
    static class Gate extends AbstractQueuedSynchronizer {
        @Override
        protected boolean tryAcquire(int n) {
            if (n < 0 && getState() > 0) {
                throw new ArithmeticException();
            }
            int have = getState();
            return n >= 0 && !hasQueuedPredecessors() && have >= n && compareAndSetState(have, have - n);
        }

        @Override
        protected int tryAcquireShared(int n) {
            return tryAcquire(n) ? 0 : -1;
        }

        @Override
        protected boolean tryRelease(int n) {
            setState(n);
            return true;
        }
    }

    static void synchronizers() throws Exception {
        var gate = new Gate();
        check("differs: a missing rule", "UnsupportedOperationException", outcome(() -> gate.releaseShared(1)));
        Call first = waiting(() -> gate.acquireShared(1)), second = waiting(() -> gate.acquireShared(1));
        Call third = waiting(() -> gate.acquireInterruptibly(1));
        check("differs: the queue is listed from the back", List.of(third, second, first), List.copyOf(gate.getQueuedThreads()));
        gate.release(3);
        check("a shared acquisition passes on even after a 0", "true true", first.result() + " " + second.result());
        third.join(50);
        check("but not to an exclusive waiter", true, third.isAlive());
        gate.release(1);
        third.result();

        first = waiting(() -> gate.acquire(-1));
        second = waiting(() -> gate.acquire(1));
        gate.release(1);
        check("a rule that throws strands nobody", "ArithmeticException true", first.result() + " " + second.result());
    }
}
