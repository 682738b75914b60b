import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

import static java.util.concurrent.TimeUnit.*;

/**
 * Checks what docs/executors.md says of Java's executors: both what package concurrent copies and, in the cases named
 * "differs", what it does not. Run it with JDK 25 as {@code java Executors25.java}; a mismatch exits with 1.
 */
public class Executors25 {
    interface Body { void run() throws Exception; }

    static int failures;

    public static void main(String[] args) {
        check("each task starts a worker until there are n", () -> {
            try (var e = Executors.newFixedThreadPool(2)) {
                for (int m = 1; m <= 2; m++) {
                    expect(true, workerOf(e).getName().matches("pool-\\d+-thread-" + m));
                }
            }
        });
        check("a worker takes its group from the pool's maker and only locals from its submitter", () -> {
            var local = new InheritableThreadLocal<String>();
            try (var e = Executors.newFixedThreadPool(1)) {
                Thread.ofPlatform().group(new ThreadGroup("other")).daemon().priority(9).start(() -> {
                    local.set("submitter's");
                    e.execute(() -> {});
                }).join();
                var w = workerOf(e);
                expect(List.of(false, 5, Thread.currentThread().getThreadGroup()),
                        List.of(w.isDaemon(), w.getPriority(), w.getThreadGroup()));
                expect("submitter's", e.submit(local::get).get());
            }
        });
        check("one idle worker times the delayed tasks", () -> {
            var e = Executors.newScheduledThreadPool(2);
            var all = new CopyOnWriteArrayList<Thread>();
            ((ThreadPoolExecutor) e).setThreadFactory(r -> { all.add(new Thread(r)); return all.getLast(); });
            e.schedule(() -> {}, 1, HOURS);
            e.schedule(() -> {}, 2, HOURS);
            until(() -> all.stream().map(Thread::getState).sorted().toList()
                    .equals(List.of(Thread.State.WAITING, Thread.State.TIMED_WAITING)));
            expect(2, e.shutdownNow().size());
        });
        check("a throw goes to the future alone, and under execute replaces the worker", () -> {
            var uncaught = new LinkedBlockingQueue<Throwable>();
            Thread.setDefaultUncaughtExceptionHandler((t, x) -> uncaught.add(x));
            var boom = new IllegalStateException();
            Runnable thrower = () -> { throw boom; };
            try (var e = Executors.newFixedThreadPool(1)) {
                var w = workerOf(e);
                expect(boom, thrown(ExecutionException.class, e.submit(thrower)::get).getCause());
                expect(w, workerOf(e));
                expect(0, uncaught.size());
                e.execute(thrower);
                expect(boom, uncaught.take());
                expect(true, workerOf(e).getName().endsWith("-thread-2"));
            }
        });
        check("a task starts with the flag clear", () -> {
            try (var e = Executors.newFixedThreadPool(1)) {
                e.execute(() -> Thread.currentThread().interrupt());
                expect(false, e.submit(Thread::interrupted).get());
                expect(true, occupy(e, () -> until(Thread.currentThread()::isInterrupted)).cancel(true));
                expect(false, e.submit(Thread::interrupted).get());
            }
        });
        check("cancel succeeds once, and does not wait for the task", () -> {
            var gate = new CountDownLatch(1);
            try (var e = Executors.newFixedThreadPool(1)) {
                var f = occupy(e, gate::await);
                expect(List.of(true, false), List.of(f.cancel(false), f.cancel(true)));
                thrown(CancellationException.class, f::get);
                gate.countDown();
                var done = e.submit(() -> 1);
                done.get();
                expect(false, done.cancel(true));
            }
        });
        check("only a finished future and a terminated pool answer an interrupted caller", () -> {
            var e = Executors.newFixedThreadPool(1);
            var done = e.submit(() -> 1);
            e.close();
            Thread.currentThread().interrupt();
            expect(List.of(1, true), List.of(done.get(), e.awaitTermination(1, HOURS)));
            thrown(InterruptedException.class, () -> new FutureTask<>(() -> 1).get(0, SECONDS));
            expect(false, Thread.interrupted());
        });
        check("shutdown keeps queued and delayed tasks, and cancels periodic ones", () -> {
            var gate = new CountDownLatch(1);
            try (var e = Executors.newScheduledThreadPool(1)) {
                var started = new CountDownLatch(1);
                var running = e.scheduleAtFixedRate(unchecked(() -> { started.countDown(); gate.await(); }), 0, 1, HOURS);
                started.await();
                var waiting = e.scheduleAtFixedRate(() -> {}, 1, 1, HOURS);
                var queued = e.submit(() -> 1);
                var delayed = e.schedule(() -> 2, 20, MILLISECONDS);
                e.shutdown();
                thrown(RejectedExecutionException.class, () -> e.execute(() -> {}));
                expect(List.of(true, false), List.of(waiting.isCancelled(), running.isDone()));
                gate.countDown();
                thrown(CancellationException.class, running::get);
                expect(List.of(1, 2), List.of(queued.get(), delayed.get()));
            }
        });
        check("a periodic run that throws after shutdown is still the outcome", () -> {
            try (var e = Executors.newScheduledThreadPool(1)) {
                thrown(ExecutionException.class,
                        e.scheduleWithFixedDelay(() -> { e.shutdown(); throw new Error(); }, 0, 1, HOURS)::get);
            }
        });
        check("shutdownNow never returns the task that started a worker", () -> {
            var e = Executors.newFixedThreadPool(1);
            var f = e.submit(() -> until(Thread.currentThread()::isInterrupted));
            expect(List.of(), e.shutdownNow());
            f.get();
        });
        check("plain and scheduled tasks share one order, and a negative delay is zero", () -> {
            var order = new CopyOnWriteArrayList<Integer>();
            var gate = new CountDownLatch(1);
            try (var e = Executors.newScheduledThreadPool(1)) {
                occupy(e, gate::await);
                e.execute(() -> order.add(1));
                e.schedule(() -> order.add(2), -1, HOURS);
                var due = e.schedule(() -> order.add(3), 1, MILLISECONDS);
                until(() -> due.getDelay(NANOSECONDS) < 0);
                e.execute(() -> order.add(4));
                gate.countDown();
            }
            expect(List.of(1, 2, 3, 4), order);
        });
        check("a late fixed rate catches up ahead of later tasks, and a throw ends it", () -> {
            var runs = new AtomicInteger();
            try (var e = Executors.newScheduledThreadPool(1)) {
                var later = new AtomicReference<Future<Integer>>();
                var f = e.scheduleAtFixedRate(unchecked(() -> {
                    if (runs.incrementAndGet() == 1) {
                        Thread.sleep(50);
                        later.set(e.submit(runs::get));
                    } else if (runs.get() == 4) {
                        throw new Error();
                    }
                }), 0, 10, MILLISECONDS);
                thrown(ExecutionException.class, f::get);
                expect(4, later.get().get());
            }
        });
        check("an interrupt makes close stop the tasks, and stays set", () -> {
            var e = Executors.newFixedThreadPool(1);
            occupy(e, () -> until(Thread.currentThread()::isInterrupted));
            Thread.currentThread().interrupt();
            e.close();
            expect(List.of(true, true), List.of(Thread.interrupted(), e.isTerminated()));
        });
        check("differs: shutdownNow leaves futures pending", () -> {
            var e = Executors.newFixedThreadPool(1);
            occupy(e, new CountDownLatch(1)::await);
            var f = e.submit(() -> 1);
            expect(List.of(f), e.shutdownNow());
            e.close();
            expect(false, f.isDone());
        });
        check("differs: a cancelled task keeps its place in the queue", () -> {
            var e = new ThreadPoolExecutor(1, 1, 0, SECONDS, new ArrayBlockingQueue<>(1));
            occupy(e, new CountDownLatch(1)::await);
            e.submit(() -> 1).cancel(false);
            thrown(RejectedExecutionException.class, () -> e.execute(() -> {}));
            e.shutdownNow();
        });
        check("differs: awaitTermination(0) ignores the flag", () -> {
            try (var e = Executors.newFixedThreadPool(1)) {
                Thread.currentThread().interrupt();
                expect(List.of(false, true), List.of(e.awaitTermination(0, SECONDS), Thread.interrupted()));
            }
        });
        check("differs: a pool terminates before its workers have", () -> {
            var gate = new CountDownLatch(1);
            Thread.setDefaultUncaughtExceptionHandler((t, x) -> unchecked(gate::await).run());
            var e = Executors.newFixedThreadPool(1);
            var w = workerOf(e);
            e.execute(() -> { throw new Error(); });
            e.close();
            expect(true, w.isAlive());
            gate.countDown();
        });
        check("differs: the blocker of an idle worker is a condition", () -> {
            try (var e = Executors.newFixedThreadPool(1)) {
                var w = workerOf(e);
                until(() -> LockSupport.getBlocker(w) instanceof java.util.concurrent.locks.Condition);
            }
        });
        check("differs: close from a worker hangs", () -> {
            var e = Executors.newFixedThreadPool(1);
            var f = e.submit(e::close);
            until(e::isShutdown);
            thrown(TimeoutException.class, () -> f.get(200, MILLISECONDS));
        });
        System.exit(failures == 0 ? 0 : 1);
    }

    /** Runs one case on a thread of its own, so that a hang is a failure. */
    static void check(String name, Body body) {
        var result = new FutureTask<>(() -> { body.run(); return null; });
        new Thread(result).start();
        try {
            result.get(30, SECONDS);
            System.out.println("ok   " + name);
        } catch (Exception x) {
            failures++;
            System.out.println("FAIL " + name + ": " + x);
        }
    }

    static void expect(Object want, Object got) {
        if (!want.equals(got)) throw new AssertionError("want " + want + ", got " + got);
    }

    static Exception thrown(Class<? extends Exception> want, Body body) {
        try {
            body.run();
        } catch (Exception x) {
            expect(want, x.getClass());
            return x;
        }
        throw new AssertionError("want " + want + ", got a return");
    }

    static void until(BooleanSupplier condition) {
        while (!condition.getAsBoolean()) Thread.yield();
    }

    static Runnable unchecked(Body body) {
        return () -> {
            try {
                body.run();
            } catch (Exception x) {
                throw new RuntimeException(x);
            }
        };
    }

    static Thread workerOf(ExecutorService e) throws Exception {
        return e.submit(Thread::currentThread).get();
    }

    /** Submits body and returns once it is running. */
    static Future<?> occupy(ExecutorService e, Body body) throws Exception {
        var started = new CountDownLatch(1);
        var f = e.submit(unchecked(() -> { started.countDown(); body.run(); }));
        started.await();
        return f;
    }
}
