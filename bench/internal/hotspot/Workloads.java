import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.LockSupport;

/**
 * The core workloads of ../workload, on the kind of thread that the argument names.
 *
 * <p>It prints the JVM's name. Then it answers each line "workload rounds" with a line
 * "nanoseconds operations", the latter counted from what the workload did, until its input ends.
 * The caller does the warming up.
 *
 * <p>Every timed loop has a lock, a fence or a volatile read in it, and feeds the count, so the
 * compiler can neither drop it nor hoist its reads.
 */
public class Workloads {
    static final long NEVER_MILLIS = 3_600_000;
    static Thread.Builder builder;

    record Result(long nanos, long operations) {}

    interface Member {
        void run(int me) throws InterruptedException;
    }

    public static void main(String[] args) throws Exception {
        builder = args[0].equals("virtual") ? Thread.ofVirtual() : Thread.ofPlatform();
        Thread.setDefaultUncaughtExceptionHandler((thread, e) -> die(e));
        System.out.println(System.getProperty("java.vm.name") + " " + System.getProperty("java.version"));
        var in = new BufferedReader(new InputStreamReader(System.in));
        for (String line; (line = in.readLine()) != null; ) {
            String[] words = line.split(" ");
            Result result = new Workloads(Integer.parseInt(words[1])).run(words[0]);
            System.out.println(result.nanos + " " + result.operations);
        }
    }

    static void die(Throwable e) {
        e.printStackTrace();
        Runtime.getRuntime().halt(1);
    }

    final int rounds;
    final Object lock = new Object();
    final Thread[] players = new Thread[2];
    int count;
    long state;

    Workloads(int rounds) {
        this.rounds = rounds;
    }

    Result run(String name) throws InterruptedException {
        long nanos = switch (name) {
            case "lock" -> time(1, me -> lock());
            case "reenter" -> time(1, me -> reenter());
            case "counter-2" -> time(2, me -> counter());
            case "counter-8" -> time(8, me -> counter());
            case "counter-64" -> time(64, me -> counter());
            case "work-8" -> time(8, this::work);
            case "wait-notify" -> time(2, this::turns);
            case "buffer" -> time(8, this::buffer);
            case "barrier" -> timeBarrier();
            case "park" -> time(2, me -> rally(me, false));
            case "park-nanos" -> time(2, me -> rally(me, true));
            case "interrupt" -> time(2, this::interruptRally);
            case "self-unpark" -> time(1, me -> selfUnpark());
            case "start-join" -> time(1, me -> startJoin());
            case "get-state" -> time(1, me -> getState());
            case "current" -> time(1, me -> current());
            case "local-get" -> time(1, me -> localGet());
            default -> throw new IllegalArgumentException("no workload " + name);
        };
        if (state != 0 && name.equals("buffer")) {
            throw new AssertionError("the items taken are not those put");
        }
        return new Result(nanos, count);
    }

    /** Times n members from when all are ready until all are done. None ends before that. */
    long time(int n, Member member) throws InterruptedException {
        CountDownLatch ready = new CountDownLatch(n), gate = new CountDownLatch(1);
        CountDownLatch done = new CountDownLatch(n), exit = new CountDownLatch(1);
        var threads = new Thread[n];
        for (int i = 0; i < n; i++) {
            int me = i;
            threads[i] = builder.start(() -> {
                try {
                    ready.countDown();
                    gate.await();
                    member.run(me);
                    done.countDown();
                    exit.await();
                } catch (InterruptedException e) {
                    die(e);
                }
            });
        }
        System.arraycopy(threads, 0, players, 0, Math.min(n, players.length));
        ready.await();
        long began = System.nanoTime();
        gate.countDown();
        done.await();
        long nanos = System.nanoTime() - began;
        exit.countDown();
        for (Thread t : threads) {
            t.join();
        }
        return nanos;
    }

    /** The same as counter, but compiled without its history of contention. */
    void lock() {
        for (int i = 0; i < rounds; i++) {
            synchronized (lock) {
                count++;
            }
        }
    }

    void counter() {
        for (int i = 0; i < rounds; i++) {
            synchronized (lock) {
                count++;
            }
        }
    }

    void reenter() {
        synchronized (lock) {
            for (int i = 0; i < rounds; i++) {
                synchronized (lock) {
                    count++;
                }
            }
        }
    }

    static long churn(long x, int steps) {
        x |= 1;
        for (int i = 0; i < steps; i++) {
            x ^= x << 13;
            x ^= x >>> 7;
            x ^= x << 17;
        }
        return x;
    }

    void work(int me) {
        long x = me;
        for (int i = 0; i < rounds; i++) {
            x = churn(x, 200);
            synchronized (lock) {
                state = churn(state ^ x, 50);
                count++;
            }
        }
    }

    int turn;

    void turns(int me) throws InterruptedException {
        for (int i = 0; i < rounds; i++) {
            synchronized (lock) {
                while (turn != me) {
                    lock.wait();
                }
                turn = 1 - me;
                count += me;
                lock.notify();
            }
        }
    }

    static final int CAPACITY = 16;
    final int[] items = new int[CAPACITY];
    int puts;

    void buffer(int me) throws InterruptedException {
        for (int item = 0; item < rounds; item++) {
            synchronized (lock) {
                if (me % 2 == 0) {
                    while (puts - count == CAPACITY) {
                        lock.wait();
                    }
                    items[puts++ % CAPACITY] = item;
                    state += item;
                } else {
                    while (puts == count) {
                        lock.wait();
                    }
                    state -= items[count++ % CAPACITY];
                }
                lock.notifyAll();
            }
        }
    }

    static final int PARTIES = 1000;
    int arrived, generation;
    long firstTrip, lastTrip;

    /**
     * Times from trip to trip. A run has few rounds, and opening the gate for so many threads
     * would count as one more.
     */
    long timeBarrier() throws InterruptedException {
        time(PARTIES, me -> {
            for (int i = 0; i <= rounds; i++) {
                awaitBarrier();
            }
        });
        count = (generation - 1) * PARTIES;
        return lastTrip - firstTrip;
    }

    void awaitBarrier() throws InterruptedException {
        synchronized (lock) {
            int mine = generation;
            if (++arrived == PARTIES) {
                arrived = 0;
                lastTrip = System.nanoTime();
                if (generation++ == 0) {
                    firstTrip = lastTrip;
                }
                lock.notifyAll();
            }
            while (generation == mine) {
                lock.wait();
            }
        }
    }

    volatile int server;

    /** Java's park may return for no reason, so the turn is a field. */
    void rally(int me, boolean timed) {
        for (int i = 0; i < rounds; i++) {
            while (server != me) {
                if (timed) {
                    LockSupport.parkNanos(this, NEVER_MILLIS * 1_000_000);
                } else {
                    LockSupport.park(this);
                }
            }
            count += me;
            server = 1 - me;
            LockSupport.unpark(players[1 - me]);
        }
    }

    void interruptRally(int me) {
        // Player 1 must be past the gate, whose await an interrupt would end.
        if (me == 1) {
            server = 1;
        }
        while (server != 1) {
            Thread.yield();
        }
        for (int i = 0; i < rounds; i++) {
            if (me == 0) {
                players[1].interrupt();
            }
            try {
                Thread.sleep(NEVER_MILLIS);
                throw new AssertionError("a sleep ran to its end");
            } catch (InterruptedException expected) {
                count += me;
            }
            if (me == 1) {
                players[0].interrupt();
            }
        }
    }

    void selfUnpark() {
        Thread self = Thread.currentThread();
        for (int i = 0; i < rounds; i++) {
            LockSupport.unpark(self);
            LockSupport.park();
            count++;
        }
    }

    void startJoin() throws InterruptedException {
        Runnable body = () -> count++;
        for (int i = 0; i < rounds; i++) {
            builder.start(body).join();
        }
    }

    volatile Thread self;

    void getState() {
        self = Thread.currentThread();
        int right = 0;
        for (int i = 0, n = rounds; i < n; i++) {
            if (self.getState() == Thread.State.RUNNABLE) {
                right++;
            }
        }
        count = right;
    }

    void current() {
        self = Thread.currentThread();
        int right = 0;
        for (int i = 0, n = rounds; i < n; i++) {
            if (Thread.currentThread() == self) {
                right++;
            }
        }
        count = right;
    }

    volatile ThreadLocal<Integer> local = new ThreadLocal<>();

    void localGet() {
        local.set(1);
        int right = 0;
        for (int i = 0, n = rounds; i < n; i++) {
            right += local.get();
        }
        count = right;
    }
}
