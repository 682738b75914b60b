import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/**
 * Checks on a real JVM what jthread/setters_test.go and the docs expect of a
 * thread's setters, subgroups, removed hooks and joins. It exits with 1 on a mismatch.
 *
 * <p>Run it with: java ThreadCalls.java
 */
public class ThreadCalls {
    static volatile boolean failed;
    static int checks;

    public static void main(String[] args) throws Exception {
        try {
            daemons();
            handlers();
            locals();
            subgroups();
            joins();
            hooks();
        } catch (Throwable e) {
            e.printStackTrace();
            Runtime.getRuntime().halt(1);
        }
    }

    static void daemons() throws Exception {
        Thread[] child = new Thread[1];
        Thread t = new Thread(() -> {
            for (boolean on : new boolean[] {false, true}) {
                check("setDaemon on a live thread, even to what it is", IllegalThreadStateException.class,
                        thrown(() -> Thread.currentThread().setDaemon(on)));
            }
            child[0] = new Thread(() -> {});
        });
        t.setDaemon(true);
        run(t);
        check("the refusal changed nothing", true, t.isDaemon());
        check("a child inherits what was set", true, child[0].isDaemon());
        t.setDaemon(false);
        check("an ended thread takes it", false, t.isDaemon());
    }

    static void handlers() throws Exception {
        List<String> calls = new ArrayList<>();
        ThreadGroup group = new ThreadGroup("g") {
            @Override public void uncaughtException(Thread t, Throwable e) { calls.add("group"); }
        };
        Thread.UncaughtExceptionHandler later = (t, e) -> calls.add("later");
        for (var replacement : new Thread.UncaughtExceptionHandler[] {later, null}) {
            CountDownLatch release = new CountDownLatch(1);
            Thread t = new Thread(group, () -> {
                thrown(release::await);
                throw new IllegalStateException();
            });
            t.setUncaughtExceptionHandler((u, e) -> calls.add("first"));
            t.start();
            t.setUncaughtExceptionHandler(replacement);
            check("with none of its own, the group", replacement == null ? group : later, t.getUncaughtExceptionHandler());
            release.countDown();
            t.join();
            t.setUncaughtExceptionHandler(later);
            check("an ended thread shows none", null, t.getUncaughtExceptionHandler());
        }
        check("a running thread's handler is replaced or removed", List.of("later", "group"), calls);

        check("no default at first", null, Thread.getDefaultUncaughtExceptionHandler());
        Thread.setDefaultUncaughtExceptionHandler(later);
        check("the default is returned", later, Thread.getDefaultUncaughtExceptionHandler());
        Thread.setDefaultUncaughtExceptionHandler(null);
    }

    static void locals() throws Exception {
        int[] copies = new int[1];
        InheritableThreadLocal<Integer> local = new InheritableThreadLocal<>() {
            @Override protected Integer childValue(Integer parent) {
                copies[0]++;
                return parent;
            }
        };
        local.set(1);
        run(Thread.ofPlatform().inheritInheritableThreadLocals(false).unstarted(() -> {
            check("nothing is inherited or copied", "null 0", local.get() + " " + copies[0]);
            local.set(2);
            thrown(() -> run(new Thread(() -> check("its own children inherit", 2, local.get()))));
        }));
        local.remove();
    }

    static void subgroups() throws Exception {
        ThreadGroup parent = new ThreadGroup("parent");
        parent.setMaxPriority(4);
        run(new Thread(new ThreadGroup("other"), () -> {
            ThreadGroup child = new ThreadGroup(parent, "child");
            check("a subgroup of the given parent, with its cap", "parent 4",
                    child.getParent().getName() + " " + child.getMaxPriority());
        }));
        check("a null parent", NullPointerException.class, thrown(() -> new ThreadGroup(null, "g")));
    }

    static void joins() throws Exception {
        Thread unstarted = new Thread(() -> {});
        long hour = TimeUnit.HOURS.toMillis(1);
        check("join(millis) on a NEW thread returns at once", null, thrown(() -> unstarted.join(hour)));
        check("join(Duration) throws", IllegalThreadStateException.class,
                thrown(() -> unstarted.join(java.time.Duration.ofMillis(hour))));
    }

    static void hooks() {
        Runtime runtime = Runtime.getRuntime();
        Thread main = Thread.currentThread();
        Thread removed = new Thread(() -> runtime.halt(1));
        check("a null hook", NullPointerException.class, thrown(() -> runtime.removeShutdownHook(null)));
        check("never added", false, runtime.removeShutdownHook(removed));
        runtime.addShutdownHook(removed);
        check("added", true, runtime.removeShutdownHook(removed));
        check("removed already", false, runtime.removeShutdownHook(removed));
        runtime.addShutdownHook(removed);
        new Thread(() -> {
            thrown(main::join);
            check("added again, and removed after main's end", true, runtime.removeShutdownHook(removed));
        }).start();
        runtime.addShutdownHook(new Thread(() -> {
            for (Thread t : List.of(Thread.currentThread(), removed)) {
                check("while hooks run", IllegalStateException.class, thrown(() -> runtime.removeShutdownHook(t)));
            }
            check("a removed hook is not started", Thread.State.NEW, removed.getState());
            System.out.println(checks + " checks, " + (failed ? "FAILED" : "all as expected"));
            if (failed) {
                runtime.halt(1);
            }
        }));
    }

    static void run(Thread t) throws InterruptedException {
        t.start();
        t.join();
    }

    interface Action {
        void run() throws Exception;
    }

    /** Returns the class of what action throws, or null. */
    static Class<?> thrown(Action action) {
        try {
            action.run();
            return null;
        } catch (Exception e) {
            return e.getClass();
        }
    }

    static synchronized void check(String what, Object want, Object got) {
        checks++;
        if (!Objects.equals(want, got)) {
            failed = true;
            System.out.println("MISMATCH " + what + ": want " + want + ", got " + got);
        }
    }
}
