import java.awt.BorderLayout;
import java.awt.Point;
import java.awt.Robot;
import java.awt.event.InputEvent;
import java.awt.event.KeyEvent;
import java.awt.image.BufferedImage;
import java.awt.image.DataBufferInt;
import java.util.Arrays;
import java.util.concurrent.CompletableFuture;
import javax.swing.*;
import javax.swing.table.DefaultTableModel;

/** Sends real input to a form, then prints a checksum of its pixels in each look and feel. */
public class Desk {
    private final JFrame frame = new JFrame("Desk");
    private final JTextField field = new JTextField();
    private final JTable table = new JTable(new DefaultTableModel(new String[] {"Item", "Amount"}, 0));
    private final CompletableFuture<String> entered = new CompletableFuture<>();

    private Desk() {
        for (int row = 0; row < 2000; row++)
            ((DefaultTableModel) table.getModel()).addRow(new Object[] {"Item " + row * 7919 % 2000, row});
        table.setAutoCreateRowSorter(true);
        table.getRowSorter().toggleSortOrder(0);
        field.addActionListener(event -> entered.complete(field.getText()));
        frame.add(field, BorderLayout.NORTH);
        frame.add(new JScrollPane(table));
        frame.add(new JTree(), BorderLayout.WEST);
        frame.add(new JEditorPane("text/html", "<h1>Totals</h1><ul><li><i>one</i><li>two</ul>"), BorderLayout.SOUTH);
        frame.setSize(600, 440);
        frame.setVisible(true);
    }

    private void type() throws Exception {
        Robot robot = new Robot();
        robot.waitForIdle();
        Point corner = field.getLocationOnScreen();
        robot.mouseMove(corner.x + 5, corner.y + 5);
        robot.mousePress(InputEvent.BUTTON1_DOWN_MASK);
        robot.mouseRelease(InputEvent.BUTTON1_DOWN_MASK);
        robot.waitForIdle();
        for (int key : new int[] {KeyEvent.VK_T, KeyEvent.VK_E, KeyEvent.VK_A, KeyEvent.VK_ENTER}) {
            robot.keyPress(key);
            robot.keyRelease(key);
        }
        System.out.println("Typed " + entered.get());
    }

    private void paintIn(String look) {
        try {
            UIManager.setLookAndFeel(look);
        } catch (ReflectiveOperationException | UnsupportedLookAndFeelException failure) {
            throw new IllegalStateException(failure);
        }
        SwingUtilities.updateComponentTreeUI(frame);
        field.setVisible(false);  // Its caret blinks.
        frame.validate();
        BufferedImage image = new BufferedImage(600, 440, BufferedImage.TYPE_INT_RGB);
        int checksum = 0;
        for (int row = 0; row < 2000; row += 50) {
            table.scrollRectToVisible(table.getCellRect(row, 0, true));
            frame.getContentPane().paint(image.getGraphics());
            checksum = 31 * checksum + Arrays.hashCode(((DataBufferInt) image.getRaster().getDataBuffer()).getData());
        }
        System.out.println(UIManager.getLookAndFeel().getName() + " " + checksum);
    }

    public static void main(String[] arguments) throws Exception {
        Desk desk = CompletableFuture.supplyAsync(Desk::new, SwingUtilities::invokeLater).get();
        desk.type();
        for (UIManager.LookAndFeelInfo look : UIManager.getInstalledLookAndFeels())
            if (!look.getName().startsWith("GTK"))
                SwingUtilities.invokeAndWait(() -> desk.paintIn(look.getClassName()));
        System.exit(0);
    }
}
