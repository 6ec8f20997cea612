package dev.cudafit.examples;

import dev.cudafit.runtime.GuardRails;

/** Loads nvrtc under guard rails, and says which copy it got. */
public final class LoadNvrtc {
    private LoadNvrtc() {}

    public static void main(String[] arguments) {
        System.out.println(GuardRails.processWide().load("nvrtc").path());
    }
}
