/** The page in Chromium. The tests of each file follow on from one another. */
import "./harness.mts";
import "./takes.mts";
import "./caches.mts";
