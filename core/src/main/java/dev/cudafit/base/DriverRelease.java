package dev.cudafit.base;

/** A driver's release number: 580.178.04 on Linux, 576.57 on Windows, or a bare branch such as 580. */
public record DriverRelease(Version number) implements Ordered<DriverRelease> {
    public static DriverRelease parse(String text) {
        return new DriverRelease(Version.parse(text));
    }

    public static DriverRelease ofBranch(int branch) {
        return new DriverRelease(Version.of(branch));
    }

    /** The first part. On Linux it is the branch; Windows numbers run past theirs. */
    public int series() {
        return number.part(0);
    }

    /** Whether it is numbered as Jetson Linux is, such as 36.4, which stands for the driver that comes with it. */
    public boolean isOfJetsonLinux() {
        return series() >= 30 && series() < 50;
    }

    public int precision() {
        return number.parts().size();
    }

    /** Whether this is older than {@code other} in the parts that both give: 525 is not older than 525.60.13. */
    public boolean precedes(DriverRelease other) {
        for (int index = 0; index < Math.min(precision(), other.precision()); index++) {
            if (number.part(index) != other.number.part(index)) {
                return number.part(index) < other.number.part(index);
            }
        }
        return false;
    }

    public boolean differsFrom(DriverRelease other) {
        return precedes(other) || other.precedes(this);
    }

    @Override
    public int compareTo(DriverRelease other) {
        return number.compareTo(other.number);
    }

    /** NVIDIA writes every part but the first with two digits at least. */
    @Override
    public String toString() {
        if (isOfJetsonLinux()) {
            return number.toString();
        }
        StringBuilder text = new StringBuilder().append(series());
        for (int part : number.parts().subList(1, precision())) {
            text.append(part < 10 ? ".0" : ".").append(part);
        }
        return text.toString();
    }
}
